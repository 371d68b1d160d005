from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.core.exceptions import ValidationError
from django.forms import BaseInlineFormSet
from django.http import HttpRequest
from unfold.admin import ModelAdmin, TabularInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from projects.forms import EditProjectForm
from projects.models import Job, Membership, Project, Unit, User


class ReadOnly:
    """For records that only the workers write."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(BaseUserAdmin, ModelAdmin):
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "email", "is_active", "is_staff", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_staff", "is_superuser"]
    readonly_fields = ["last_login", "date_joined"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        (
            "Rights",
            {
                "fields": ["is_active", "is_staff", "is_superuser"],
                "description": "Staff are curators: they can make corpora here and share them.",
            },
        ),
        ("Dates", {"fields": ["last_login", "date_joined"]}),
    ]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            obj.vouch_for_address()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Making an account inactive keeps the record of what it did, and leaves no project ownerless."""
        return False


class KeepsAnOwner(BaseInlineFormSet[Membership, Project, Any]):
    def clean(self) -> None:
        super().clean()
        kept = [
            form.cleaned_data
            for form in self.forms
            if form.is_valid() and not form.cleaned_data.get("DELETE")
        ]
        if not any(member.get("role") == Membership.Role.OWNER for member in kept):
            raise ValidationError("A project needs an owner.")


class MembershipInline(TabularInline):
    model = Membership
    formset = KeepsAnOwner
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Project)
class ProjectAdmin(ModelAdmin):
    form = EditProjectForm
    fields = ["seen", "name", "question"]
    list_display = ["name", "created"]
    search_fields = ["name"]
    inlines = [MembershipInline]
    view_on_site = False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An owner deletes a project on the site, which also clears away its texts' versions."""
        return False


class UnitInline(ReadOnly, TabularInline):
    model = Unit
    fields = ["action", "stage", "number", "attempts", "done"]


@admin.register(Job)
class JobAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "state", "priority", "created", "finished", "error"]
    list_filter = ["state", "kind"]
    exclude = ["after"]
    inlines = [UnitInline]
