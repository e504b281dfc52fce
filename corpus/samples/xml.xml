<?xml
version='1.0'
encoding='UTF-8'
standalone='yes'?><!DOCTYPE b [   <!ELEMENT b (r:c? | id | q:b?)+><!ATTLIST b xmlns:r CDATA 'urn:q.invalid:114' r:a IDREF #IMPLIED><!ENTITY % p0 "<!ATTLIST id _g‌g‌g‌g‌ NMTOKEN #REQUIRED xmlns:q CDATA 'urn:q.invalid:113' q:c (é|b|c) 'é' xmlns CDATA #FIXED &#34;https://u@n.invalid/?&#34; c CDATA #IMPLIED a CDATA #FIXED 'Ͱaaa'><?c kgF± d]]>?><!NOTATION a PUBLIC &#34;-//p.invalid//DTD qqq//EN&#34;>">%p0;<!ENTITY e0 ""><!NOTATION a PUBLIC "-//ugfgoql.invalid//DTD qqqq//EN"><!ENTITY e1 SYSTEM "mailto:a@w.invalid/"><?é?><!--saùβk咓🙅q-->]><b xmlns="">
&amp;</b>