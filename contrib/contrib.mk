# Installing what goes with the program, and making packages.

LIBEXECDIR ?= $(PREFIX)/libexec
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/gpuinv
UNITDIR ?= $(PREFIX)/lib/systemd/system

DIST := gpuinv-$(VERSION)
DIST_ROOTS := Makefile README.md CHANGELOG.md contrib docs schema src tests
# An unpacked release has no .git, and may lie inside someone else's.
from_git = $(if $(wildcard .git),$(shell git $1))
SOURCE_DATE_EPOCH ?= $(or $(call from_git,log -1 --format=%ct),$(shell date -r Makefile +%s))
MAINTAINER ?= $(call from_git,log -1 --format='%an <%ae>')

.PHONY: install-etc dist deb rpm

# $(call place,MODE,FILE,FOLDER). The files name /usr/local, so that they also work when copied by hand.
# A PATH stays as it is.
place = install -D -m $1 $2 "$(DESTDIR)$3/$(notdir $2)" && \
	sed -i -e '/^PATH=\//b' -e 's|/usr/local/bin|\x01|g; s|/usr/local/share|\x02|g; s|/usr/local/libexec|$(LIBEXECDIR)|g' \
		-e 's|\x01|$(BINDIR)|g; s|\x02|$(DATADIR)|g' "$(DESTDIR)$3/$(notdir $2)"

install::
	$(call place,644,contrib/systemd/gpuinv.service,$(UNITDIR))
	$(call place,644,contrib/systemd/gpuinv.timer,$(UNITDIR))
	$(call place,755,contrib/systemd/prepare-devices,$(LIBEXECDIR)/gpuinv)
	$(call place,755,contrib/cron/cron-job,$(LIBEXECDIR)/gpuinv)
	$(call place,755,contrib/slurm/slurm-check,$(LIBEXECDIR)/gpuinv)
	$(call place,644,contrib/cron/gpuinv,$(DATADIR)/gpuinv/cron)
	$(call place,755,contrib/ansible/gpuinv.fact,$(DATADIR)/gpuinv/ansible)
	$(foreach file,$(wildcard $(addprefix contrib/cmdb/*.,jq js py sql yaml)),$(call place,644,$(file),$(DATADIR)/gpuinv/cmdb) &&) true
	for file in $(patsubst contrib/%,%,$(shell find contrib/ansible -name '*.yml') $(wildcard contrib/baselines/*.yaml contrib/*/README.md)) \
			nginx/gpuinv.conf prometheus/alerts.yml config.yaml; do \
		install -D -m 644 contrib/$$file "$(DESTDIR)$(DATADIR)/gpuinv/$$file" || exit; \
	done
	install -D -m 644 contrib/bash-completion/gpuinv "$(DESTDIR)$(DATADIR)/bash-completion/completions/gpuinv"
	install -D -m 644 docs/gpuinv.1 "$(DESTDIR)$(MANDIR)/man1/gpuinv.1"
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" CHANGELOG.md $(wildcard docs/*.md docs/*.png)
	sed -i 's|](\.\./contrib/|](../../gpuinv/|; s|](\.\./schema/|](../../gpuinv/|' "$(DESTDIR)$(DOCDIR)"/*.md
	sed -i 's|](\.\./\.\./docs/|](../../doc/gpuinv/|' "$(DESTDIR)$(DATADIR)"/gpuinv/*/README.md

uninstall::
	rm -f "$(DESTDIR)$(UNITDIR)/gpuinv.service" "$(DESTDIR)$(UNITDIR)/gpuinv.timer" \
		"$(DESTDIR)$(DATADIR)/bash-completion/completions/gpuinv" "$(DESTDIR)$(MANDIR)/man1/gpuinv.1" \
		"$(DESTDIR)$(DOCDIR)/CHANGELOG.md" $(patsubst docs/%,"$(DESTDIR)$(DOCDIR)/%",$(wildcard docs/*.md docs/*.png))
	rm -rf "$(DESTDIR)$(LIBEXECDIR)/gpuinv" "$(DESTDIR)$(DATADIR)/gpuinv"
	rmdir "$(DESTDIR)$(DOCDIR)" 2>/dev/null || true

install-etc: ## install the Ansible fact, and the example config unless there is one, in /etc
	$(call place,755,contrib/ansible/gpuinv.fact,/etc/ansible/facts.d)
	[ -e "$(DESTDIR)/etc/gpuinv/config.yaml" ] || install -D -m 644 contrib/config.yaml "$(DESTDIR)/etc/gpuinv/config.yaml"

dist: ## make build/gpuinv-VERSION.tar.gz, the same bytes for the same source
	@mkdir -p $(BUILD)
	$(if $(wildcard .git),git ls-files -z $(DIST_ROOTS),find $(wildcard $(DIST_ROOTS)) -type f ! -name '*.pyc' -print0) \
		> $(BUILD)/dist-files
	LC_ALL=C sort -z $(BUILD)/dist-files | tar -c -f $(BUILD)/$(DIST).tar.gz -I 'gzip -9n' --format=gnu --owner=0 --group=0 \
		--numeric-owner --mode=u+w,go=rX --mtime=@$(SOURCE_DATE_EPOCH) --transform 's|^|$(DIST)/|S' --null -T -

# The distribution's own flags apply, not this make's.
PACKAGER := env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u CFLAGS -u LDFLAGS -u PREFIX -u DESTDIR

deb: export DEB_MAINTAINER = $(or $(MAINTAINER),$(error say MAINTAINER='Name <address>'))
deb: dist ## make a Debian package in build/deb; MAINTAINER is the last commit's author unless set
	rm -rf $(BUILD)/deb
	mkdir -p $(BUILD)/deb
	tar -x -f $(BUILD)/$(DIST).tar.gz -C $(BUILD)/deb
	cd $(BUILD)/deb/$(DIST) && cp -r contrib/debian debian && \
		DEB_DATE="$$(date -uR -d @$(SOURCE_DATE_EPOCH))" DEB_VERSION=$(VERSION) \
			perl -pi -e 's/@([A-Z]+)@/$$ENV{"DEB_$$1"}/g' debian/changelog debian/control && \
		$(PACKAGER) dpkg-buildpackage --build=binary --no-sign

rpm: dist ## make an RPM in build/rpm; RPMBUILD_FLAGS adds to rpmbuild's
	rm -rf $(BUILD)/rpm
	$(PACKAGER) rpmbuild -tb --define '_topdir $(abspath $(BUILD))/rpm' $(RPMBUILD_FLAGS) $(BUILD)/$(DIST).tar.gz
