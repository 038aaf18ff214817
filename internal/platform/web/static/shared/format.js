// How numbers, times and names are written.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const withSign = new Intl.NumberFormat("en", { maximumFractionDigits: 0, signDisplay: "exceptZero" });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @type {(n: number) => string} */
export const number = (n) => whole.format(n).replace("-", "−");

/** @type {(n: number) => string} */
export const signed = (n) => withSign.format(n).replace("-", "−");

/** @type {(n: number) => string} */
export const compact = (n) => short.format(n);

/** @type {(timestamp: string) => string} */
export const clock = (timestamp) => new Date(timestamp).toTimeString().slice(0, 8);

/** @type {(n: number, one: string, many?: string) => string} */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @type {(part: number, all: number) => string} */
export const outOf = (part, all) => `${number(part)} of ${number(all)}`;

/** @type {(identifier: string) => string} */
export const words = (identifier) => identifier.replaceAll("_", " ");

/** @type {(name: string) => string} */
export const title = (name) => (name === "pr" ? "PR" : name.charAt(0).toUpperCase() + name.slice(1));

/** @type {<T>(items: T[], amount: (item: T) => number) => number} */
export const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);
