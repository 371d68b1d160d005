from django import forms

from projects.models import Project


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "question"]
        widgets = {"question": forms.Textarea({"rows": 3})}
