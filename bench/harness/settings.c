#include "harness/settings.h"

#include "report/text.h"

#include <fnmatch.h>
#include <string.h>

bool tw_is_selected(const char *list, const char *name) {
    if (!list)
        return true;
    while (*list) {
        int length = (int)strcspn(list, ",");
        if (fnmatch(tw_text_of("%.*s", length, list).text, name, 0) == 0)
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}
