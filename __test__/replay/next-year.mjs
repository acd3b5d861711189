// Preloaded into a process, this moves its clock on by 400 days.
const SHIFT_MS = 400 * 86_400_000
const now = Date.now
Date.now = () => now() + SHIFT_MS
globalThis.Date = new Proxy(Date, {
  construct: (target, args, kind) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], kind),
})
