// Values as text for people.
"use strict";

/** Characters that reorder or hide text, and a pile of accents that would cover other lines. */
const UNSHOWN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]|(?<=\p{M}{4})\p{M}/gu;
const NUMBERS = new Intl.NumberFormat("en-US");
/** Puts gpu9 before gpu10, and 570.86 before 570.124. */
const compareNaturally = new Intl.Collator("en", { numeric: true }).compare;

/**
 * The text cut to a length, with each character that would not show as its code.
 * @param {string} text
 * @param {number} limit
 */
function legible(text, limit) {
  const shown = text.slice(0, limit).replace(UNSHOWN, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `[U+${code.toString(16).toUpperCase().padStart(4, "0")}]`;
  });
  return text.length > limit || shown.length > limit ? `${shown.slice(0, limit)}…` : shown;
}

/**
 * @template {string | number} T
 * @param {T} a
 * @param {T} b
 */
function comparePlainly(a, b) {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** @param {number} count */
function showNumber(count) {
  return NUMBERS.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function showCount(count, noun) {
  return `${showNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | undefined} bytes */
function showBytes(bytes) {
  if (bytes === undefined) return undefined;
  const units = ["MiB", "GiB", "TiB", "PiB"];
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log2(bytes) / 10) - 2));
  return `${showNumber(Number((bytes / 1024 ** (step + 2)).toFixed(1)))} ${units[step]}`;
}

/**
 * In UTC, so that the sender and the reader see the same.
 * @param {number} seconds since 1970
 */
function showTime(seconds) {
  return new Date(seconds * 1000).toISOString().replace(/T(\d\d:\d\d).*/, " $1 UTC");
}

/** @param {number} seconds */
function showDuration(seconds) {
  if (seconds >= 3 * 86400) return showCount(Math.floor(seconds / 86400), "day");
  if (seconds >= 2 * 3600) return showCount(Math.floor(seconds / 3600), "hour");
  if (seconds >= 2 * 60) return showCount(Math.floor(seconds / 60), "minute");
  return showCount(seconds, "second");
}
