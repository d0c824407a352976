// Numbers as people read them.

const formats = new Map();

/** To `digits` significant digits, or to the unit if it has more. */
function number(value, digits = 5) {
  // JSON has no infinity, and writes `null` for it.
  if (value === null || !Number.isFinite(value)) return "∞";
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e15) return value.toExponential(digits > 5 ? digits - 1 : 2).replace(/\.?0+e/, "e");
  const kept = clamp(Math.floor(Math.log10(size)) + 1, digits, 17);
  if (!formats.has(kept)) formats.set(kept, new Intl.NumberFormat("en", { maximumSignificantDigits: kept }));
  return formats.get(kept).format(value);
}

const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** Short enough for an axis. */
const compact = (value) =>
  Math.abs(value) >= 1e4 && Math.abs(value) < 1e15 ? compactFormat.format(value) : number(value);

const LADDERS = {
  decimal: [1000, ["B", "kB", "MB", "GB", "TB", "PB", "EB"]],
  binary: [1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]],
  bits: [1000, ["bit", "kbit", "Mbit", "Gbit", "Tbit", "Pbit", "Ebit"]],
};

/** An amount as the summary writes it, such as `1.5 TB`, if its dimension has a unit. */
function amount(value, unit, digits = 5) {
  if (!unit || !Number.isFinite(value)) return number(value, digits);
  const base = value * unit.factor;
  if (unit.kind === "cores")
    return base > 0 && base < 1
      ? `${number(1000 * base, digits)} millicores`
      : `${number(base, digits)} ${base === 1 ? "core" : "cores"}`;
  if (!Object.hasOwn(LADDERS, unit.kind)) return number(value, digits) + unit.kind;
  const scaled = (size, kind) => {
    const [step, names] = LADDERS[kind];
    const power = names.findLastIndex((_, power) => power === 0 || Math.abs(size) >= step ** power);
    return [size / step ** power, names[power]];
  };
  const own = scaled(unit.kind === "bits" ? 8 * base : base, unit.kind);
  const other = scaled(base, unit.kind === "binary" ? "decimal" : "binary");
  // One column may have both 1.5 TB and 512 MiB, each of which is short only in its own kind of unit.
  const isShort = ([size]) => Math.abs(Math.round(100 * size) - 100 * size) <= 1e-7 * Math.abs(size);
  const [size, name] = unit.kind !== "bits" && !isShort(own) && isShort(other) && other[1] !== "B" ? other : own;
  return `${number(size, digits)} ${name}`;
}

/** Two amounts that look different if they are. */
function pair(a, b, unit) {
  const digits = [5, 8, 12].find((digits) => amount(a, unit, digits) !== amount(b, unit, digits));
  return [amount(a, unit, digits), amount(b, unit, digits)];
}

const signed = (value) => (value > 0 ? "+" : "") + number(value);

/** A percentage that is 0% or 100% only if the share is. */
function percent(share) {
  if (!Number.isFinite(share)) return "no room";
  const points = 100 * share;
  if (points > 0 && points < 0.05) return "<0.1%";
  if (points >= 99.95 && points < 100 - 1e-7) return "99.9%";
  if (points > 100 + 1e-7 && points < 100.05) return "100.1%";
  return `${number(Math.round(points * 10) / 10)}%`;
}

const duration = (seconds) =>
  seconds > 0 && seconds < 1 ? `${number(seconds * 1000, 3)} ms` : `${number(seconds, 3)} s`;

function longDuration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 600) return seconds < 10 ? duration(seconds) : `${Math.round(seconds)} s`;
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && `${number(hours)} h`, rest > 0 && `${rest} min`].filter(Boolean).join(" ");
}

/** `1 host` or `1,200 hosts`, of a word of ours or of a kind of thing in the problem. */
function counted(count, kind) {
  const { noun, plural } = typeof kind === "string" ? { noun: kind, plural: `${kind}s` } : kind;
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const joined = (parts, separator = ", ") => parts.flatMap((part, at) => (at ? [separator, part] : [part]));
const quoted = (name) => h("q", name);
