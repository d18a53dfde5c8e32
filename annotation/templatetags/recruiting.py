from django import template

from annotation.questionnaire.countries import country_names
from annotation.recruiting import visits

register = template.Library()
register.simple_tag(country_names)
register.simple_tag(visits.ending_of)
register.filter(visits.may_leave_early)
