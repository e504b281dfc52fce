parser grammar PageParser;

options { tokenVocab = PageLexer; }

value : NAME ('.' NAME)* | NUMBER ('..' NUMBER)? | STRING | <assoc=right> value 'in' value ;
page : TEXT? (piece TEXT?)* EOF ;
piece : '{{' value+ '}}' | FLAG NAME? '>' ;
