// The report: one page with its pictures, style and script inside.
#include "base/base64.h"
#include "base/embedded.h"
#include "cli/test/pictures.h"
#include "cli/test/result.h"

static const char *const verdict_names[] = {
    [VERDICT_PASSED] = "passed",       [VERDICT_UPDATED] = "saved", [VERDICT_DIFFERS] = "differs",
    [VERDICT_MISSING] = "no baseline", [VERDICT_ERROR] = "error",
};

static void write_picture(const char *role, Bytes png, Buffer *html)
{
    markup_append(html, "<img alt=\"%s\" src=\"data:image/png;base64,", role);
    base64_append(html, png);
    buffer_append_text(html, "\">");
}

static void write_figure(const char *role, Bytes png, Buffer *html)
{
    if (png.size == 0)
        return;
    buffer_append_text(html, "<figure>");
    write_picture(role, png, html);
    markup_append(html, "<figcaption>%s</figcaption></figure>\n", role);
}

static void write_notes(const TestResult *result, Buffer *html)
{
    for (size_t i = 0; i < result->notes.count; i++)
        markup_append(html, "<p class=\"note\">%s</p>\n", result->notes.items[i]);
}

static void write_swatch(const uint8_t color[4], Buffer *html)
{
    buffer_printf(html, "<span><i style=\"background: rgb(%d %d %d)\"></i>", color[0], color[1], color[2]);
}

static void write_legend(const TestRun *run, Buffer *html)
{
    buffer_append_text(html, "<p class=\"legend\">Difference: ");
    write_swatch(COLOR_BEYOND_TOLERANCE, html);
    buffer_printf(html, "off by more than %d</span>", run->tolerance);
    write_swatch(COLOR_WITHIN_TOLERANCE, html);
    buffer_append_text(html, "within that tolerance</span>");
    write_swatch((uint8_t[]){224, 224, 224, 255}, html);
    buffer_append_text(html, "the same, as a pale copy of the baseline</span></p>\n");
}

static void write_failure(const TestRun *run, const TestResult *result, Buffer *html)
{
    markup_append(
        html,
        "<article class=\"failure\">\n<header><span class=\"badge\">%s</span><h3>%s</h3><p>%s</p></header>\n",
        verdict_names[result->verdict], result->name, result->summary);
    write_notes(result, html);
    if (result->expected.size && result->actual.size)
        buffer_append_text(
            html, "<div class=\"slider\" hidden><span>Expected</span><span>Actual</span>"
                  "<input type=\"range\" step=\"any\" aria-label=\"Expected against actual\"></div>\n");
    if (result->actual.size) {
        buffer_append_text(html, "<div class=\"figures\">\n");
        write_figure("Expected", result->expected, html);
        write_figure("Actual", result->actual, html);
        write_figure("Difference", result->difference, html);
        buffer_append_text(html, "</div>\n");
    }
    if (result->difference.size)
        write_legend(run, html);
    if (result->verdict != VERDICT_ERROR)
        markup_append(html,
                      "<p>To accept this picture alone, copy <code>%s.actual%s.png</code> from beside this "
                      "page to <code>%s/%s.expected%s.png</code>.</p>\n",
                      result->name, result->variant, run->name, result->name, result->variant);
    buffer_append_text(html, "</article>\n");
}

static void write_success(const TestResult *result, Buffer *html)
{
    buffer_append_text(html, "<article class=\"success\">");
    write_picture(verdict_names[result->verdict], result->actual, html);
    markup_append(html, "<h3>%s</h3><p>%s</p>\n", result->name, result->summary);
    write_notes(result, html);
    buffer_append_text(html, "</article>\n");
}

static void write_section(const TestRun *run, bool of_failures, Buffer *html)
{
    if (run_failures(run) == (of_failures ? 0 : run->count))
        return;
    markup_append(html, "<h2>%s</h2>\n<section class=\"%s\">\n", of_failures ? "Failed" : "Passed",
                  of_failures ? "failures" : "successes");
    for (size_t i = 0; i < run->count; i++)
        if (of_failures && verdict_fails(run->results[i].verdict))
            write_failure(run, &run->results[i], html);
        else if (!of_failures && !verdict_fails(run->results[i].verdict))
            write_success(&run->results[i], html);
    buffer_append_text(html, "</section>\n");
}

void run_write_html(const TestRun *run, Buffer *html)
{
    Buffer totals = {0};
    run_write_totals(run, &totals);
    markup_append(html,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<link rel=\"icon\" href=\"data:,\">\n<title>%s: %s</title>\n",
                  run->name, buffer_text(&totals));
    buffer_printf(html, "<style>\n%s</style>\n", embedded_find("test/report.css")->start);
    markup_append(html, "<header class=\"%s\">\n<p>blitd test &middot; %s</p>\n<h1>%s</h1>\n<p>%s",
                  run->count && !run_failures(run) ? "good" : "bad", run->name,
                  run->count ? buffer_text(&totals) : "No scenes found", run->renderer);
    buffer_printf(
        html,
        " &middot; %.1f s &middot; up to %g%% of pixels may differ by more than %d</p>\n</header>\n<main>\n",
        run->seconds, run->max_diff_ratio * 100, run->tolerance);
    if (run_has_changes(run))
        markup_append(html,
                      "<p class=\"accept\">If the changes are wanted, accept them all with <code>%s</code> "
                      "and commit the baselines.</p>\n",
                      run->update_command);
    write_section(run, true, html);
    write_section(run, false, html);
    buffer_printf(html, "</main>\n<script>\n%s</script>\n</html>\n", embedded_find("test/report.js")->start);
    buffer_free(&totals);
}
