<?xml
version='1.0'
encoding='UTF-8'
standalone='yes'?><!DOCTYPE a [   <!ELEMENT b (r:c? | id | q:b?)+><!ATTLIST b xmlns:r CDATA 'urn:q.invalid:114' r:a IDREF #IMPLIED><!ENTITY % p0 "<!ATTLIST id _j‌j‌j‌j‌ NMTOKEN #REQUIRED xmlns:q CDATA 'urn:q.invalid:113' q:c (é|b|c) 'é' xmlns CDATA #FIXED &#34;https://u@j.invalid/?&#34; c CDATA #IMPLIED a CDATA #FIXED 'Ͱggg'><?c אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ אl😘qζ ?><!ENTITY &#37; p1 &#34;<?a -?><!ENTITY e0 &#38;#34;&#38;#34;>&#34;>">%p0;<!ELEMENT é (b?)><?é?><!ENTITY % p2 "">%p2;<!ENTITY lt '&#38;#60;'><!--χL̆2xf[ �-->]><a><?b?>&lt;  &apos;</a><!--
-->