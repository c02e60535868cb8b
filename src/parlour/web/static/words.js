// Translates a script's own words. The page brings the translations, in an attribute of <html>.

const { lang, dir, dataset } = document.documentElement;
const words = JSON.parse(dataset.words ?? "{}");
const plurals = new Intl.PluralRules(lang);
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

export const number = (value) => value.toLocaleString(lang, { numberingSystem: "latn" });

// As in `_("Mute {name}", { name })`. The result is text, and never markup.
export function _(message, values = {}) {
  return filled(Object.hasOwn(words, message) && typeof words[message] === "string" ? words[message] : message, values);
}

// As in `ngettext("{n} new line", "{n} new lines", n)`.
export function ngettext(one, many, n, values = {}) {
  return filled(words[one]?.[plurals.select(n)] ?? (n === 1 ? one : many), { n, ...values });
}

function filled(form, values) {
  return form.replace(/\{(\w+)\}/g, (whole, name) => {
    if (!Object.hasOwn(values, name)) return whole;
    const value = values[name];
    if (typeof value === "number") return number(value);
    return dir === "rtl" || RIGHT_TO_LEFT.test(value) ? `\u2068${value}\u2069` : value;
  });
}
