from django import template

from analysis.archive.writing import texts_staying_behind

register = template.Library()
register.filter(texts_staying_behind)
