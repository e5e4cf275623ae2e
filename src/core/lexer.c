#include "core/lexer.h"

#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool in_word(char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static size_t number_length(const char *at) {
    size_t length = 1;
    while (in_word(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
        length++;
    return length;
}

/* 0 if the quote is not closed on its line. */
static size_t quoted_length(const char *at) {
    size_t length = 1;
    for (; at[length] && at[length] != *at && at[length] != '\n'; length++)
        length += at[length] == '\\' && at[length + 1];
    return at[length] == *at ? length + 1 : 0;
}

halo_token halo_token_at(const char *at) {
    size_t length = strspn(at, " \t\r\f\v");
    if (length)
        return (halo_token){at, length, TOKEN_SPACE};
    if (*at == '\0' || *at == '\n')
        return (halo_token){at, *at != '\0', *at ? TOKEN_NEWLINE : TOKEN_END};
    if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n')
        return (halo_token){at, 2 + (at[1] == '\r'), TOKEN_SPACE};
    if (at[0] == '/' && at[1] == '/')
        return (halo_token){at, strcspn(at, "\n"), TOKEN_SPACE};
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (halo_token){at, (size_t)(end + 2 - at), TOKEN_SPACE}
                   : (halo_token){at, strlen(at), TOKEN_OPEN_COMMENT};
    }
    if (is_digit(at[*at == '.']))
        return (halo_token){at, number_length(at), TOKEN_NUMBER};
    if ((*at == '"' || *at == '\'') && (length = quoted_length(at)))
        return (halo_token){at, length, TOKEN_QUOTED};
    while (in_word(at[length]))
        length++;
    return length ? (halo_token){at, length, TOKEN_WORD} : (halo_token){at, 1, TOKEN_MARK};
}

halo_token halo_token_next(const char **text) {
    halo_token token;
    do {
        token = halo_token_at(*text);
        *text += token.length;
    } while (token.kind == TOKEN_SPACE);
    return token;
}

const char *halo_line_skip(const char *text) {
    for (;;) {
        text += strcspn(text, "\n\"'/\\"); /* no other token hides the end of a line */
        halo_token token = halo_token_at(text);
        text += token.length;
        if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE)
            return text;
    }
}

bool halo_token_spells(halo_token token, const char *word) {
    return strlen(word) == token.length && strncmp(token.start, word, token.length) == 0;
}

halo_location halo_location_after(halo_location at, const char *text, const char *end) {
    for (const char *next; *(next = strchrnul(text, '\n')) && next < end; text = next + 1) {
        at.line++;
        if (strncmp(text, "#line ", 6) != 0)
            continue;
        char *rest;
        at.line = strtol(text + 6, &rest, 10);
        halo_token name = halo_token_next((const char **)&rest);
        if (name.kind == TOKEN_QUOTED)
            at = (halo_location){name.start + 1, (int)name.length - 2, at.line};
    }
    return at;
}
