<!DOCTYPE c:SASroot [<!ENTITY who "A &amp; B">]>
<c:SASroot xmlns:c="urn:cansas1d:1.1"><SASentry><Title>&who; & <![CDATA[<C>]]></Title><SASdata>
<Idata><Q unit="1/nm">1</Q><I unit="1/m">5</I><Idev>1</Idev><Qdev>0.1</Qdev><Qmean>1</Qmean><Shadowfactor>1</Shadowfactor></Idata>
<Idata><Q unit="1/A">0.2</Q><I unit="1/cm">4</I><Idev>1</Idev><dQl>0.1</dQl><dQw>0.01</dQw></Idata>
</SASdata><SASprocess><date>2020</date><term name="a" unit="mm">1</term></SASprocess></SASentry></c:SASroot>
