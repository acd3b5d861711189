// Whether the bundle's rows have loaded. From 0.2 the host only warns of one that has not, and goes on.
import type { Context } from '@deepseek-ai/cordis'
import { describeError } from '../core/errors.js'
import type { ProbedRow } from '../core/wire.js'

const ACTIVE = 2
const ENTRY_KEYS = ['id', 'name', 'config', 'disabled', 'group', 'inject', 'intercept', 'isolate']

interface Entry {
  options: { id: string; name: string }
  disabled: boolean
  fiber?: { state: number; await(): Promise<unknown> }
}

interface Loader {
  entries(): Iterable<Entry>
  await(): Promise<unknown>
}

const isOwn = ({ options }: Entry): boolean => /^dsh-retake(\/|$)/.test(options.name)
const loaderOf = (ctx: Context): Loader | undefined => ctx.get('loader') as Loader | undefined
const entriesOf = (ctx: Context): Entry[] => [...(loaderOf(ctx)?.entries() ?? [])]

/**
 * Resolves once no row is loading; a row must not await it as it loads. It gives false if the boot has failed, as it
 * does for any row before 0.2. The host then says why, and exits.
 */
export async function rowsSettled(ctx: Context): Promise<boolean> {
  try {
    await loaderOf(ctx)?.await()
  } catch {
    return false
  }
  // Such a host takes every row out again, the caller's too.
  return ctx.fiber.uid !== null
}

/** The bundle's rows, and any others that `ids` names. */
export function ownRows(ctx: Context, ids: readonly string[] = []): Promise<ProbedRow[]> {
  return Promise.all(
    entriesOf(ctx)
      .filter(entry => isOwn(entry) || ids.includes(entry.options.id))
      .map(rowOf),
  )
}

export const allRowIds = (ctx: Context): string[] => entriesOf(ctx).map(({ options }) => options.id)

/** The host passes over a key beside `config` without a word. */
export function misplacedKeys(ctx: Context): string[] {
  return entriesOf(ctx)
    .filter(isOwn)
    .flatMap(({ options }) =>
      Object.keys(options)
        .filter(key => !ENTRY_KEYS.includes(key))
        .map(key => `the row ${options.id} ignores ${key}; put it under config`),
    )
}

/** One phrase for each of those that has failed. */
export async function failedRows(ctx: Context, ids?: readonly string[]): Promise<string[]> {
  const failures = async (): Promise<string[]> =>
    (await ownRows(ctx, ids)).flatMap(row =>
      row.state === 'failed' ? `the row ${row.id} did not load (${row.cause})` : [],
    )
  // One may only be slow.
  return (await failures()).length > 0 ? rowsSettled(ctx).then(failures) : []
}

async function rowOf(entry: Entry): Promise<ProbedRow> {
  const { id } = entry.options
  try {
    if (entry.disabled) return { id, state: 'disabled' }
    if (!entry.fiber) return { id, state: 'failed', cause: 'it could not be imported' }
    await entry.fiber.await()
    return entry.fiber.state === ACTIVE
      ? { id, state: 'loaded' }
      : { id, state: 'failed', cause: 'this profile lacks a service that it needs' }
  } catch (error) {
    return { id, state: 'failed', cause: describeError(error).replace(/\s+/g, ' ') }
  }
}
