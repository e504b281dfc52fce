// The language of tests/programs/calc.c.
grammar Calc;

program : statement* EOF ;

statement
    : 'let' NAME '=' expr ';'                    # Let
    | 'print' expr (',' expr)* ';'               # Print
    | 'if' expr block ('else' block)?            # If
    | 'repeat' NUMBER block                      # Repeat
    ;

block : '{' statement* '}' ;

expr
    : '-' expr                                   # Negate
    | left=expr op=('*' | '/' | '%') right=expr  # Product
    | expr ('+' | '-') expr                      # Sum
    | '(' expr ')'                               # Brackets
    | NUMBER                                     # Number
    | STRING                                     # Text
    | NAME                                       # Variable
    ;

NAME : [a-z] [a-z0-9_]* ;
NUMBER : [0-9]+ ;
STRING : '"' ~["\r\n]* '"' ;
COMMENT : '--' ~[\n]* -> skip ;
BLANK : [ \t\r\n]+ -> skip ;
