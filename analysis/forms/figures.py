from django import forms

from stylolib.reports.exports.pictures import NARROWEST, WIDEST, WIDTHS


class FigureForm(forms.Form):
    """How a chart is to be drawn for print."""

    width = forms.FloatField(
        required=False,
        min_value=NARROWEST,
        max_value=WIDEST,
        error_messages=dict.fromkeys(["invalid", "min_value", "max_value"], WIDTHS),
    )
    grey = forms.BooleanField(required=False)
