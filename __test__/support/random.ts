export interface Random {
  /** An integer from 0 up to, but not including, `bound`. */
  below(bound: number): number
  pick<T>(choices: ArrayLike<T>): T
  text(alphabet: string, length: number): string
}

/** A repeatable source for property tests and for token-shaped values, which are never committed. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b9) | 1
  const below = (bound: number): number => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) % bound
  }
  const pick = <T>(choices: ArrayLike<T>): T => choices[below(choices.length)]!
  return { below, pick, text: (alphabet, length) => Array.from({ length }, () => pick(alphabet)).join('') }
}

export const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'
