/** Text with tags, and expressions between double braces: three modes, and a skipped way into one. */
lexer grammar PageLexer;

import Letters;

channels { NOTES }

NOTE : '{#' (NOTE | .)*? '#}' -> channel(NOTES) ;
OPEN : '{{' -> pushMode(Code) ;
TAG : '<' -> skip, pushMode(Tag) ;
TEXT : ~[<{]+ ;

mode Tag;
TAG_NAME : LETTER+ -> type(NAME) ;
FLAG : '!' ('a'..'f' | '\u{1F600}') ;
TAG_END : '>' -> popMode ;

mode Code;
CLOSE : '}}' -> popMode ;
IN : 'in' ;
DOT : '.' ;
RANGE : '..' ;
NUMBER : [0-9]+ ('.' [0-9]+)? ;
NAME : LETTER (LETTER | [0-9])* ;
QUOTE : '\'' -> more, mode(Quoted) ;
BLANK : [ \n] -> skip ;

mode Quoted;
STRING : '\'' -> mode(Code) ;
INSIDE : . -> more ;
