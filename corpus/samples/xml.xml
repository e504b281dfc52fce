<?xml
version='1.0'
encoding='UTF-8'
standalone='yes'?><!DOCTYPE é [<!ENTITY % p0 "<!ENTITY &#37; p1 &#34;<!ENTITY &#38;#37; p2 PUBLIC &#38;#34;-//u.invalid//DTD '()+,./:=?;!*#@$_'()+,./:=?;!*#@$_//EN&#38;#34; 'x-y.z+1:mwx.invalid/..?q'>&#34;>&#37;p1;">%p0;<!ATTLIST b xmlns:r CDATA 'urn:q.invalid:114' r:a IDREF #IMPLIED><!ENTITY % p3 "<!ATTLIST id _g‌g‌g‌g‌ NMTOKEN #REQUIRED xmlns:q CDATA 'urn:q.invalid:113' q:c (é|b|c) 'é' xmlns CDATA #FIXED &#34;https://u@n.invalid/?&#34; c CDATA #IMPLIED a CDATA #FIXED 'Ͱaaa'><?c kgF± d]]>?><!NOTATION a PUBLIC &#34;-//p.invalid//DTD qqq//EN&#34;>">%p3;<!ENTITY e0 "<b
b='&gt;&lt;0dr剕saùβk咓🙅q‐̀h&gt;'/>"><?c  Ae Prj𐀀?><!ENTITY e1 "<b/>"><!ATTLIST b xmlns:p CDATA 'urn:q.invalid:112' p:id ENTITIES #FIXED 'c' a NMTOKEN 'é' id IDREFS #REQUIRED><!ATTLIST a xmlns:ñ CDATA 'urn:q.invalid:195' ñ:c CDATA #IMPLIED é NOTATION (é) 'c' b CDATA #REQUIRED b ENTITIES #REQUIRED c IDREFS #REQUIRED>%p2;<!ATTLIST r:c>]><é xmlns:ñ="../l.invalid/./~q_-" xmlns="http://u:p@duzyv.invalid/" xml:lang = 'i-default'>&e0;R 4Q.53 k😊 N3kopaו YיI0Ð́Pkm— 3E3je'<b
  a=""><ñ:b xmlns:xml="http://www.w3.org/XML/1998/namespace"
a="">&e0;</ñ:b
><b><?c?>&e0;&e0;<![CDATA[ר🙇0 6	]]></b></b>&e1;&apos;&e1;&quot;
 Z Rז1
&e1;<ñ:c  é = ""/>&e0;</é>