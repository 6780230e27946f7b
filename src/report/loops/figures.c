#include "report/loops/figures.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static int decimals_for_three_digits(double value) {
    return value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
}

tw_text tw_figure_count(double count) {
    if (!isfinite(count))
        return tw_text_of("-");
    if (fabs(count) < 9999.5)
        return tw_text_count(llround(count));
    double scaled = count;
    for (const char *prefix = "kMGTP"; *prefix; prefix++) {
        scaled /= 1000;
        if (fabs(scaled) < 999.5)
            return tw_text_of("%.*f%c", decimals_for_three_digits(fabs(scaled)), scaled, *prefix);
    }
    return tw_text_of("%.2e", count);
}

tw_text tw_figure_factor(double factor) {
    return factor < 1000 ? tw_text_of("%g", round(100 * factor) / 100) : tw_figure_count(factor);
}

tw_text tw_figure_bytes(double bytes) {
    return bytes < 1e15 ? tw_text_bytes(llround(bytes)) : tw_text_of("%.2e B", bytes);
}

tw_text tw_figure_cache(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", NULL};
    const char *const *unit = units;
    for (; bytes >= 1023.5 && unit[1]; unit++)
        bytes /= 1024;
    return tw_text_of("%.4g %s", bytes, *unit);
}

tw_text tw_figure_seconds(double seconds) {
    const double hour = 3600, day = 24 * hour;
    if (seconds == 0)
        return tw_text_of("0 s");
    if (!(seconds >= 2 * hour))
        return tw_text_seconds(seconds);
    return seconds < 4 * day ? tw_text_of("%.1f hours", seconds / hour)
                             : tw_text_of("%s days", tw_figure_count(seconds / day).text);
}

tw_text tw_figure_ratio(double ratio) {
    if (!isfinite(ratio))
        return tw_text_of("-");
    return ratio < 100      ? tw_text_of("%.*fx", decimals_for_three_digits(ratio), ratio)
           : ratio < 9999.5 ? tw_text_of("%sx", tw_figure_count(ratio).text)
                            : tw_text_of("%s x", tw_figure_count(ratio).text);
}

tw_text tw_figure_share(double part, double whole) {
    double share = part / whole;
    if (!isfinite(share) || share >= 9.995)
        return tw_figure_ratio(share);
    if (share > 0 && share < 0.001)
        return tw_text_of("<0.1%%");
    return tw_text_of("%.*f%%", share == 0 || share >= 0.9995 ? 0 : 1, 100 * share);
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

tw_text tw_shortened(const char *text, int most) {
    if (tw_printable_width(text) <= most)
        return tw_text_of("%s", text);
    int length = (int)strlen(text), head = (most - 3) / 2, tail = length - (most - 3 - head);
    if (tail <= head)
        return tw_text_of("%s", text);
    while (head > 0 && continues_character(text[head]))
        head--;
    while (continues_character(text[tail]))
        tail++;
    return tw_text_of("%.*s...%s", head, text, text + tail);
}
