// Blurs a rectangle of a photo, such as a face or a number plate. Scene and photo go in one request.
//   cc redact.c -o redact $(pkg-config --cflags --libs libcurl)
//   ./redact street.jpg 120 340 380 410 > redacted.png
#include <stdio.h>
#include <stdlib.h>

#include <curl/curl.h>

#define SCENE                                                     \
    "{\"background\": {\"image\": \"photo\"},"                    \
    " \"effects\": [{\"type\": \"gaussian_blur\", \"sigma\": 24," \
    " \"mask\": {\"shapes\": [{\"type\": \"rect\", \"min\": [%ld, %ld], \"max\": [%ld, %ld]}]}}]}"

static long status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

// The picture goes to standard output, and a problem document to standard error.
static size_t receive(char *data, size_t size, size_t count, void *curl)
{
    return fwrite(data, size, count, status_of(curl) == 200 ? stdout : stderr);
}

static CURLcode post(CURL *curl, curl_mime *form)
{
    const char *server = getenv("BLITD_URL"), *token = getenv("BLITD_TOKEN");
    char url[1024];
    snprintf(url, sizeof url, "%s/v1/render", server ? server : "http://127.0.0.1:8080");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, curl);
    if (token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    return curl_easy_perform(curl);
}

int main(int argc, char **argv)
{
    long box[4];
    for (int i = 0; i < 4; i++) {
        char *end = NULL;
        box[i] = argc == 6 ? strtol(argv[2 + i], &end, 10) : 0;
        if (!end || *end) {
            fputs("Usage: redact PHOTO LEFT TOP RIGHT BOTTOM > OUT.png\n", stderr);
            return 2;
        }
    }
    char scene[512];
    snprintf(scene, sizeof scene, SCENE, box[0], box[1], box[2], box[3]);

    CURL *curl = curl_easy_init();
    curl_mime *form = curl_mime_init(curl);
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, "scene");
    curl_mime_data(part, scene, CURL_ZERO_TERMINATED);
    part = curl_mime_addpart(form);
    curl_mime_name(part, "photo");
    CURLcode result = curl_mime_filedata(part, argv[1]);
    if (result == CURLE_OK)
        result = post(curl, form);
    if (result != CURLE_OK)
        fprintf(stderr, "redact: %s\n", curl_easy_strerror(result));
    int exit_code = result == CURLE_OK && status_of(curl) == 200 && fflush(stdout) == 0 ? 0 : 1;
    curl_easy_cleanup(curl);
    curl_mime_free(form);
    return exit_code;
}
