#include "report/html/page.h"

#include "io/output.h"
#include "report/json.h"
#include "tilewright/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A page with pictures stays light, as their colours are chosen for white paper. */
static const char style[] =
    ":root{--ink:#1c2430;--paper:#fff;--dim:#566070;--label:#394352;--rule:#d5d9df;"
    "--faint:#eceef1;--tint:#eaf3fb}\n"
    "@media screen and (prefers-color-scheme:dark){:root:not(:has(image)){color-scheme:dark;"
    "--ink:#e2e6ec;--paper:#14181e;--dim:#9ba6b5;--label:#c3cad4;--rule:#39424e;--faint:#252c35;"
    "--tint:#1a2a3a}}\n"
    "body{font:15px/1.5 "
    "system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:880px;"
    "margin:2em auto;padding:0 16px;overflow-wrap:anywhere}\n"
    "h1{font-size:1.6em;line-height:1.25;margin-bottom:.3em}\n"
    "h2{font-size:1.25em;margin-top:1.8em;border-bottom:1px solid var(--rule)}\n"
    "h3{font-size:1.05em;margin:1.6em 0 .3em}\n"
    "p{margin:.4em 0}\n"
    "small,figcaption,footer{font-size:13px;color:var(--dim)}\n"
    "footer{margin-top:3em}\n"
    ".warning{background:var(--tint);border-left:4px solid #2f7fc1;padding:.4em .8em}\n"
    "table{border-collapse:collapse;margin:.6em 0}\n"
    "th,td{padding:.2em 1.2em .2em 0;text-align:left;vertical-align:top;"
    "border-bottom:1px solid var(--faint)}\n"
    "th{font-weight:400;color:var(--dim);min-width:7em}\n"
    ".numbers{overflow-x:auto;font-variant-numeric:tabular-nums}\n"
    ".numbers td,.numbers thead th+th{text-align:right;white-space:nowrap;min-width:0}\n"
    ".figures{overflow-x:auto;font-variant-numeric:tabular-nums}\n"
    ".figures td,.figures th{white-space:pre;min-width:0;padding:.2em .6em}\n"
    ".r{text-align:right}\n"
    ".figures .bar{background:linear-gradient(#2f7fc140 0 0) left/var(--share) 70% no-repeat;"
    "border-left:4px solid transparent;min-width:4em}\n"
    "figure{margin:.6em 0;break-inside:avoid}\n"
    ".multiples{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(190px,45%),1fr));"
    "gap:0 12px;--coast:.35}\n"
    ".controls:not([hidden]){display:flex;gap:12px;margin:.3em 0}\n"
    ".controls input{flex:1}\n"
    ".controls button{width:5em;font:inherit}\n"
    "body>svg,figure>svg{display:block;max-width:100%;height:auto;margin:auto}\n"
    ".player figcaption{text-align:center;font-size:15px;color:inherit}\n"
    "text{font-size:13px;fill:var(--label);stroke:var(--paper);stroke-width:3;paint-order:stroke}\n"
    "image{image-rendering:pixelated}\n"
    "path,circle,.frame{fill:none;vector-effect:non-scaling-stroke;stroke-linejoin:round}\n"
    ".frame{stroke:var(--dim)}\n"
    ".rule{stroke:var(--dim);stroke-opacity:.25}\n"
    ".coast{stroke:#2b3440;stroke-width:var(--coast,.8)}\n"
    ".shore{stroke:#fff;stroke-opacity:.4;stroke-width:calc(3*var(--coast,.8))}\n"
    ".threshold{stroke:var(--dim);stroke-dasharray:4 3}\n"
    ".dot{stroke:var(--paper)}\n"
    ".line{stroke-width:2}\n"
    ".mark{stroke:#00875a;stroke-width:2}\n"
    ".halo{stroke:var(--paper);stroke-width:4}\n";

void tw_html_begin(FILE *page, const char *title) { tw_html_begin_styled(page, title, ""); }

void tw_html_begin_styled(FILE *page, const char *title, const char *own_style) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"/>\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none';img-src data:;"
          "style-src 'unsafe-inline';script-src 'unsafe-inline'\"/>\n",
          page);
    tw_html_element(page, "title", title);
    fprintf(page, "<style>\n%s%s</style>\n</head>\n<body>\n", style, own_style);
    tw_html_element(page, "h1", title);
}

void tw_html_end(FILE *page) {
    fputs("<footer>Made by Tilewright " TW_VERSION ".</footer>\n</body>\n</html>\n", page);
}

tw_status tw_html_save(const char *path, tw_html_writer *write, const void *content) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *page = open_memstream(&text, &bytes);
    if (!page)
        return tw_fail_memory("the report");
    tw_status status = write(content, page);
    if (fclose(page) != 0 && status == TW_OK)
        status = tw_fail_memory("the report");
    if (status == TW_OK)
        status = tw_output_save(path, text, bytes);
    free(text);
    return status;
}

void tw_html_text(FILE *page, const char *text) {
    json_t *printable = tw_json_text(text);
    for (const char *at = json_string_value(printable); at && *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(page, "&#%d;", *at);
        else
            fputc(*at, page);
    }
    json_decref(printable);
}

void tw_html_element(FILE *page, const char *tag, const char *text) {
    fprintf(page, "<%s>", tag);
    tw_html_text(page, text);
    fprintf(page, "</%s>\n", tag);
}

void tw_html_row(FILE *page, const char *label, const char *text) {
    fputs("<tr>", page);
    tw_html_element(page, "th", label);
    tw_html_element(page, "td", text);
    fputs("</tr>\n", page);
}

static tw_text superscript(long number) {
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    if (number < 0)
        return tw_text_of("⁻%s", superscript(-number).text);
    return tw_text_of("%s%s", number > 9 ? superscript(number / 10).text : "", digits[number % 10]);
}

tw_text tw_html_number(double value, int digits) {
    if (!isfinite(value))
        return tw_text_of("–");
    const char *sign = value < 0 ? "−" : "";
    double rounded = strtod(tw_text_of("%.*g", digits, fabs(value)).text, NULL);
    if (rounded == 0 || (rounded >= 1e-3 && rounded < 1e5))
        return tw_text_of("%s%.15g", sign, rounded);
    tw_text scientific = tw_text_of("%.*e", digits - 1, fabs(value));
    char *exponent = strchr(scientific.text, 'e');
    *exponent++ = '\0';
    double mantissa = strtod(scientific.text, NULL);
    return tw_text_of("%s%s10%s", sign, mantissa == 1 ? "" : tw_text_of("%.15g×", mantissa).text,
                      superscript(strtol(exponent, NULL, 10)).text);
}
