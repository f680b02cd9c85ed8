// The search of a static copy. It reads search/1.js, search/2.js and so on, and keeps the best.
"use strict";

const MOST_RESULTS = 30;
const EXCERPT = 260;
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/;

const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
const phrase = fold(query).replaceAll('"', "");
const words = [...new Set(phrase.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}+#]*/gu))];
// A word matches at the start of a word, so that "tide" finds "tides". A short one must be whole.
const patterns = words.map((word) => {
  const literal = word.replaceAll("+", "\\+");
  if (UNSPACED.test(word)) return new RegExp(literal, "gu");
  const ending = word.length < 3 ? "(?![\\p{L}\\p{N}+#])" : "\\p{L}*";
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal}${ending}`, "gu");
});
let best = [];
let parts = 0;

// Lower case and no accents, letter for letter, so that offsets still fit the text.
function fold(text) {
  return text.replace(/[À-ɏΆ-ώḀ-ỿ]/g, (letter) => letter.normalize("NFD")[0])
    .replaceAll("’", "'").toLowerCase();
}

function rate([link, type, names, text]) {
  const body = fold(text);
  const title = fold(names.join("\n"));
  let score = 0;
  let matched = 0;
  for (const [number, pattern] of patterns.entries()) {
    const count = body.includes(words[number]) ? (body.match(pattern)?.length ?? 0) : 0;
    const isNamed = title.search(pattern) >= 0;
    matched += count > 0 || isNamed;
    score += count / (count + 0.5 + body.length / 4000) + (isNamed ? 1 : 0);
  }
  if (patterns.length > 1 && body.includes(phrase)) score += patterns.length;
  if (type !== "raw" && title.split("\n").includes(phrase)) score += 100;
  return { link, type, title: names[0], text, matched, score };
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function excerpt(text) {
  const body = fold(text);
  const hits = patterns.flatMap((pattern, word) =>
    [...body.matchAll(pattern)].slice(0, 200).map((hit) => ({ word, at: hit.index, end: hit.index + hit[0].length })),
  ).sort((one, other) => one.at - other.at);
  const variety = ({ at }) =>
    new Set(hits.filter((hit) => hit.at >= at && hit.at < at + EXCERPT / 2).map((hit) => hit.word)).size;
  const focus = hits.reduce((most, hit) => (variety(hit) > variety(most) ? hit : most), hits[0])?.at ?? 0;
  const lead = Math.max(focus - 60, 0);
  const start = lead && lead + text.slice(lead, focus).indexOf(" ") + 1;
  const end = start + EXCERPT + Math.max(text.substr(start + EXCERPT, 30).indexOf(" "), 0);
  const pieces = [start ? "… " : ""];
  let done = start;
  for (const hit of hits) {
    if (hit.at < done || hit.end > end) continue;
    pieces.push(text.slice(done, hit.at), element("mark", text.slice(hit.at, hit.end)));
    done = hit.end;
  }
  return element("p", ...pieces, text.slice(done, end), end < text.length ? " …" : "");
}

function row({ link, type, title, text }) {
  const anchor = element("a", title);
  anchor.href = link;
  anchor.className = `dot ${type === "raw" ? "source" : type}`;
  const heading = element("h2", anchor, " ", element("span", type === "raw" ? "saved text" : type));
  return element("li", heading, excerpt(text));
}

function say(message) {
  document.getElementById("outcome").textContent = message;
}

function loadNextPart() {
  const script = element("script");
  script.src = `search/${++parts}.js`;
  script.onload = () => script.remove();
  document.head.append(script);
}

// Each part calls this.
function searchPart({ records, isLast }) {
  best = [...best, ...records.map(rate).filter((each) => each.matched * 2 >= patterns.length && each.matched)]
    .sort((one, other) => other.matched - one.matched || other.score - one.score)
    .slice(0, MOST_RESULTS);
  document.getElementById("results").replaceChildren(...best.map(row));
  if (!isLast) loadNextPart();
  else if (best.length) say(`The best ${best.length === 1 ? "match" : `${best.length} matches`} for “${query}”`);
  else say(`Nothing was found for “${query}”. Try fewer or other words.`);
}

if (query) {
  document.querySelector("input[type=search]").value = query;
  say("Searching…");
  loadNextPart();
}
