export function conversations(_d) { return { version: 0, draw: () => false }; }
