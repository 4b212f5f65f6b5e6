# rpm.sh gives the macros binary, deploy, nucleon_version, nucleon_release and python_folder.
%global debug_package %{nil}
%global __brp_compress %{nil}
%global __brp_python_bytecompile %{nil}
%global units /usr/lib/systemd/system
%global was_enabled /run/nucleon-provider-was-enabled
# The engine requires 1.2.35 or later of these, and its host deployment installs the driver by name.
%global ovirt_version 1.3
%global provider_conf /etc/ovirt-provider-ovn
%global guard %{provider_conf}/conf.d/99-nucleon-serves-this-site.conf

Name: nucleon
Version: %{nucleon_version}
Release: %{nucleon_release}%{?dist}
Summary: The OpenStack networking API on OVN, as one binary
License: Apache-2.0
Requires(pre): shadow-utils

%description
It stands in for Neutron with ML2/OVN, and for its agents on each host.

%package ovirt-provider
Summary: nucleon as oVirt's external network provider
BuildArch: noarch
Requires: nucleon = %{version}-%{release}
Requires(pre): nucleon = %{version}-%{release}
Requires: firewalld-filesystem
Requires: ovirt-openvswitch >= 2.15
Requires: ovirt-openvswitch-ovn-central >= 2.15
Requires: ovirt-openvswitch-ovn-common >= 2.15
Provides: ovirt-provider-ovn = %{ovirt_version}
Obsoletes: ovirt-provider-ovn < %{ovirt_version}

%description ovirt-provider
It replaces ovirt-provider-ovn on the engine's machine.

%package ovirt-driver
Summary: nucleon's VDSM hooks
BuildArch: noarch
Requires: nucleon = %{version}-%{release}
Requires: ovirt-openvswitch >= 2.15
Requires: ovirt-openvswitch-ipsec >= 2.15
Requires: ovirt-openvswitch-ovn-common >= 2.15
Requires: ovirt-openvswitch-ovn-host >= 2.15
Requires: ovirt-python-openvswitch >= 2.15
Requires: sudo, vdsm
Provides: ovirt-provider-ovn-driver = %{ovirt_version}
Obsoletes: ovirt-provider-ovn-driver < %{ovirt_version}

%description ovirt-driver
It replaces ovirt-provider-ovn-driver on each host.

%install
%{deploy}/package/stage.sh %{binary} %{buildroot} %{units}
install -d %{buildroot}/var/lib/nucleon %{buildroot}%{provider_conf}/conf.d
cd %{deploy}/ovirt
install -m 644 ovirt-provider-ovn.service %{buildroot}%{units}
install -m 644 99-nucleon-serves-this-site.conf %{buildroot}%{guard}
install -D -m 644 -t %{buildroot}/usr/lib/firewalld/services ovirt-provider-ovn.xml
install -D -t %{buildroot}/usr/libexec/vdsm nucleon-hook.sh
cp -RP hooks %{buildroot}/usr/libexec/vdsm
install -D -m 440 sudoers %{buildroot}/etc/sudoers.d/50_nucleon
install -D -m 644 -t %{buildroot}%{python_folder}/vdsm/tool ovn_config.py

%pre
getent passwd nucleon >/dev/null ||
    useradd --system --user-group --home-dir /var/lib/nucleon --shell /sbin/nologin nucleon

%preun
[ "$1" != 0 ] || systemctl disable --now nucleon.service nucleon-agent.service >/dev/null 2>&1 || :

%posttrans
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload
    systemctl try-restart nucleon.service nucleon-agent.service || :
fi

%pre ovirt-provider
# The old provider stays, unless nucleon can serve its site. It has one if engine-setup has written
# its file, and nucleon has not taken over.
if [ "$1" = 1 ] && [ -e %{provider_conf}/conf.d/10-setup-ovirt-provider-ovn.conf ] && [ ! -e %{guard} ]; then
    /usr/bin/nucleon import ovirt --dry-run || {
        echo "nucleon cannot serve this site, so ovirt-provider-ovn stays." >&2
        exit 1
    }
fi
# The old package takes its main file with it.
if [ "$1" = 1 ] && [ -e %{provider_conf}/ovirt-provider-ovn.conf ]; then
    cp -p %{provider_conf}/ovirt-provider-ovn.conf %{provider_conf}/conf.d/00-main-file.conf
fi
# The old package disables its unit as it goes, and ours has the same name.
if [ "$1" = 1 ] && systemctl is-enabled ovirt-provider-ovn.service >/dev/null 2>&1; then
    touch %{was_enabled}
fi

%preun ovirt-provider
[ "$1" != 0 ] || systemctl disable --now ovirt-provider-ovn.service >/dev/null 2>&1 || :

%posttrans ovirt-provider
if rm %{was_enabled} 2>/dev/null; then
    systemctl daemon-reload
    systemctl enable ovirt-provider-ovn.service && systemctl restart ovirt-provider-ovn.service || :
elif [ -d /run/systemd/system ]; then
    systemctl daemon-reload
    systemctl try-restart ovirt-provider-ovn.service || :
fi

%files
/usr/bin/nucleon
%{units}/nucleon*.service
/usr/lib/sysusers.d/nucleon.conf
%dir /etc/nucleon
%dir /etc/nucleon/conf.d
%config(noreplace) %attr(640, root, nucleon) /etc/nucleon/nucleon.conf
%config(noreplace) /etc/nucleon/agent.conf
%dir %attr(750, nucleon, nucleon) /var/lib/nucleon
/usr/share/doc/nucleon
/usr/share/man/man1/*
/usr/share/bash-completion/completions/nucleon
/usr/share/fish/vendor_completions.d/nucleon.fish
/usr/share/zsh/site-functions/_nucleon

%files ovirt-provider
%dir %{provider_conf}
%dir %{provider_conf}/conf.d
%{guard}
%{units}/ovirt-provider-ovn.service
/usr/lib/firewalld/services/ovirt-provider-ovn.xml

%files ovirt-driver
/etc/sudoers.d/50_nucleon
/usr/libexec/vdsm/nucleon-hook.sh
/usr/libexec/vdsm/hooks/*/10_nucleon
%{python_folder}/vdsm/tool/ovn_config.py
