lexer grammar Letters;

fragment LETTER : [a-z\p{Script=Greek}] ;
