from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.http import HttpRequest
from unfold.admin import ModelAdmin, TabularInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from projects.models import Job, Membership, Project, Unit, User


class ReadOnly:
    """For records that only the workers write."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(BaseUserAdmin, ModelAdmin):
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm


class MembershipInline(TabularInline):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Project)
class ProjectAdmin(ModelAdmin):
    list_display = ["name", "created"]
    search_fields = ["name"]
    inlines = [MembershipInline]


class UnitInline(ReadOnly, TabularInline):
    model = Unit
    fields = ["action", "stage", "number", "attempts", "done"]
    can_delete = False


@admin.register(Job)
class JobAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "state", "priority", "created", "finished", "error"]
    list_filter = ["state", "kind"]
    exclude = ["after"]
    inlines = [UnitInline]
