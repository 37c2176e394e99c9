"""lab/django_site.py with one more model in its admin: members_site.py PORT DATABASE."""

import sys

import django_site
from django.db import connection, models
from django.db.models.signals import post_migrate
from django.urls import clear_url_caches, path


def add_members(sender, **_):
    if sender.label != "auth":
        return
    from django.contrib import admin

    class Member(models.Model):
        name = models.CharField(max_length=100)
        email = models.EmailField(blank=True)
        code = models.CharField(max_length=10)
        newsletter = models.BooleanField(default=False)

        class Meta:
            app_label = "auth"

        def __str__(self):
            return self.name

    with connection.schema_editor() as editor:
        editor.create_model(Member)
    admin.site.register(Member)
    django_site.urlpatterns[:] = [path("admin/", admin.site.urls)]
    clear_url_caches()


post_migrate.connect(add_members)
django_site.main(*sys.argv[1:])
