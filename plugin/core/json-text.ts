// JSON text on its way to the core, which takes UTF-8.

const LONE_SURROGATE_OR_ESCAPE = /\\.|\p{Surrogate}/gsu

/** Respells each raw lone surrogate as an escape, since UTF-8 cannot carry one. Invalid JSON stays invalid. */
export function escapeLoneSurrogates(json: string): string {
  if (json.isWellFormed()) return json
  return json.replace(LONE_SURROGATE_OR_ESCAPE, found =>
    found.length === 1 ? `\\u${found.charCodeAt(0).toString(16)}` : found,
  )
}

/** `JSON.stringify` for plain JSON data of any depth. */
export function stringify(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch (error) {
    if (error instanceof RangeError) return stringifyDeep(value)
    throw error
  }
}

/** Slower than the engine's, which recurses. */
function stringifyDeep(root: unknown): string {
  const pieces: string[] = []
  const ancestors = new Set<object>()
  const pending: ({ prefix: string; value: unknown } | { closes: object })[] = [{ prefix: '', value: root }]
  for (let step = pending.pop(); step; step = pending.pop()) {
    if ('closes' in step) {
      pieces.push(Array.isArray(step.closes) ? ']' : '}')
      ancestors.delete(step.closes)
      continue
    }
    const { prefix, value } = step
    if (typeof value !== 'object' || value === null) {
      pieces.push(prefix, JSON.stringify(value) ?? 'null')
      continue
    }
    if (ancestors.has(value)) throw new TypeError('a circular structure is not JSON')
    ancestors.add(value)
    const children: [string, unknown][] = Array.isArray(value)
      ? Array.from(value, item => ['', item])
      : Object.entries(value).flatMap(([name, member]) =>
          member === undefined ? [] : [[`${JSON.stringify(name)}:`, member]],
        )
    pieces.push(prefix, Array.isArray(value) ? '[' : '{')
    pending.push({ closes: value })
    for (const step of children
      .map(([name, child], index) => ({ prefix: index ? `,${name}` : name, value: child }))
      .toReversed()) {
      pending.push(step)
    }
  }
  return pieces.join('')
}

/** The JSON of `root`, unless that would drop or change any of it. */
export function losslessJson(root: unknown): string | undefined {
  let text: string
  try {
    text = stringify(root)
  } catch {
    return undefined
  }
  // Having been written, it holds no cycle.
  const pending: unknown[] = [root]
  while (pending.length > 0) {
    const value = pending.pop()
    if (!isPlain(value)) return undefined
    if (typeof value === 'object' && value)
      for (const child of Array.isArray(value) ? value : Object.values(value)) pending.push(child)
  }
  return text
}

function isPlain(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0)
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean'
  const prototype: unknown = value && Object.getPrototypeOf(value)
  // Test runners load code into other realms, so Object.prototype is known by its place.
  return !prototype || Array.isArray(value) || !Object.getPrototypeOf(prototype)
}

/** A copy that nobody else can change. */
export function snapshot<T>(value: T, what: string): T {
  const text = losslessJson(value)
  if (text === undefined) throw new TypeError(`${what} is not lossless plain JSON`)
  return JSON.parse(text) as T
}
