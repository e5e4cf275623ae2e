<?xml version="1.0"?>
<SASroot xmlns="urn:cansas1d:1.1"><SASentry><Title>One</Title><Run name="a">11</Run><Run name="b">12</Run>
    <SASdata name="a" timestamp="2020-01-02T03:04"><Idata><Q unit="1/A">1</Q><I unit="1/cm">5</I></Idata>
</SASdata><SASdata name="b"><Idata><Q unit="1/A">2</Q><I unit="1/cm">5</I></Idata>
    </SASdata><SAStransmission_spectrum><Tdata><Lambda>2</Lambda><T>1</T></Tdata></SAStransmission_spectrum>
    <SASsample><thickness unit="mm">2</thickness><temperature unit="K">298.15</temperature></SASsample>
    </SASentry><SASentry><Title>Two</Title><SASdata/><SASdata>
<Idata><Q unit="1/A">4</Q><I unit="1/cm">5</I></Idata>
</SASdata>
</SASentry></SASroot>