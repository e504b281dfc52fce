// Parses, checks and prints a calendar with libical, and expands the start of each recurrence rule.
#include "input.h"
#include <libical/ical.h>

static void expand(icalcomponent *component) {
    icalproperty *rule = icalcomponent_get_first_property(component, ICAL_RRULE_PROPERTY);
    if (!rule) return;
    struct icalrecurrencetype recurrence = icalproperty_get_rrule(rule);
    icalrecur_iterator *times = icalrecur_iterator_new(recurrence, icalcomponent_get_dtstart(component));
    for (int step = 0; times && step < 16; step++)
        if (icaltime_is_null_time(icalrecur_iterator_next(times))) break;
}

int main(int argc, char **argv) {
    size_t size;
    icalcomponent *calendar = icalparser_parse_string(read_input(argv[1], &size));
    if (!calendar) return 1;
    icalrestriction_check(calendar);
    icalcomponent_as_ical_string(calendar);
    icalcompiter children = icalcomponent_begin_component(calendar, ICAL_ANY_COMPONENT);
    for (; icalcompiter_deref(&children); icalcompiter_next(&children)) expand(icalcompiter_deref(&children));
}
