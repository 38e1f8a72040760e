# For RHEL 8 and 9 and their rebuilds; run "make rpm" at the top.
# cjson and libmd come from EPEL, and libyaml-devel from CodeReady Builder (PowerTools, CRB).

%global units %{_prefix}/lib/systemd/system

Name:           gpuinv
Version:        1.2.0
Release:        1%{?dist}
Summary:        Inventory of a node's GPUs, as JSON or YAML
License:        None has been chosen
Source0:        gpuinv-%{version}.tar.gz

BuildRequires:  gcc make cjson-devel libcurl-devel libmd-devel libyaml-devel zlib-devel
# libcurl and the OpenCL loader are opened at run time, so rpmbuild cannot see them.
Requires:       libcurl.so.4()(64bit)
Recommends:     hwdata
Recommends:     ocl-icd

%description
gpuinv writes one record for each GPU and NIC of a node, also when a driver
crashes or hangs. It checks their health, holds the node to a baseline, and
can send the document to an inventory service or serve it as an Ansible fact.
From saved documents it reports on a fleet and its history.

It uses the GPU drivers that it finds and depends on none. Its timer is
installed but not enabled.

%prep
%setup -q

%build
%set_build_flags
%make_build

%install
make install install-etc DESTDIR=%{buildroot} PREFIX=%{_prefix} LIBEXECDIR=%{_libexecdir} UNITDIR=%{units}

# Not systemd's macros: they apply presets, and the operator alone turns the timer on.
%preun
if [ "$1" = 0 ] && command -v systemctl >/dev/null; then
    systemctl --quiet disable gpuinv.timer || :
    [ ! -d /run/systemd/system ] || systemctl stop gpuinv.timer gpuinv.service || :
fi

%postun
[ ! -d /run/systemd/system ] || systemctl daemon-reload || :

%files
%{_bindir}/gpuinv
%{_libexecdir}/gpuinv/
%{_datadir}/gpuinv/
%{_datadir}/bash-completion/completions/gpuinv
%{units}/gpuinv.service
%{units}/gpuinv.timer
%doc %{_datadir}/doc/gpuinv/
%{_mandir}/man1/gpuinv.1*
%dir /etc/gpuinv
%config(noreplace) /etc/gpuinv/config.yaml
%dir /etc/ansible/facts.d
%config(noreplace) /etc/ansible/facts.d/gpuinv.fact
