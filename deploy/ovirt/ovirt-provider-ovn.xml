<?xml version="1.0" encoding="utf-8"?>
<service>
  <short>ovirt-provider-ovn</short>
  <description>The networking and identity APIs that nucleon serves to the oVirt engine.</description>
  <port protocol="tcp" port="9696"/>
  <port protocol="tcp" port="35357"/>
</service>
