// Settings that can change while the host runs. Before 0.2 they are a namespace that is laid over a row's config.
// Since then they are the row's own "volatile" fields, whose values the host keeps in boxes and changes in place.
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { SettingsNamespace, SettingsScope } from '@deepseek-ai/dsh-settings'
import type Schema from '@deepseek-ai/schemastery'
import { describeError } from '../core/errors.js'
import { warnUser } from './exit.js'

/** Marks a field of a row's schema as one that can change without a reload of the row. */
export function live(field: Schema): Schema {
  return (field as { volatile?(): Schema }).volatile?.() ?? field
}

/** The values of a row's config, as they are now. */
export function unboxed<T extends object>(rowConfig: T): T {
  const valueOf = (field: { get?: unknown } | null): unknown => (typeof field?.get === 'function' ? field.get() : field)
  return Object.fromEntries(
    Object.entries(rowConfig).map(([key, field]) => [key, structuredClone(valueOf(field))]),
  ) as T
}

const differing = <T extends object>(next: T, base: T): Partial<T> =>
  Object.fromEntries(
    Object.entries(next).filter(([key, value]) => !isDeepStrictEqual(value, base[key as keyof T])),
  ) as Partial<T>

export class LiveSettings<T extends object> {
  private scope: SettingsScope<T> | undefined
  private fromRow: T
  private unsaved: T | undefined
  private readonly listeners = new Set<() => void>()
  private readonly ctx: Context
  private readonly namespace: SettingsNamespace
  private readonly schema: Schema<T>

  /** `namespace` is also the row's id. `schema` has no `live` field. */
  constructor(ctx: Context, namespace: string, schema: Schema<T>, rowConfig: T) {
    this.ctx = ctx
    this.namespace = namespace as SettingsNamespace
    this.schema = schema
    this.fromRow = schema(unboxed(rowConfig))
    const readRow = (): void => {
      this.fromRow = schema(unboxed(rowConfig))
      this.unsaved = undefined
      this.announce()
    }
    ctx.on('loader/volatile-update' as never, readRow as never)
    ctx.inject(['settings'], scoped => {
      if (typeof scoped.settings.register !== 'function') return
      try {
        this.scope = scoped.settings.register(this.namespace, schema, { base: this.fromRow })
      } catch (error) {
        return warnUser(
          `INVALID_CONFIG: the "${namespace}" settings are not in use until they are fixed: ${describeError(error)}`,
        )
      }
      this.scope.watch(() => this.announce())
      scoped.effect(() => () => void (this.scope = undefined))
      this.announce()
    })
  }

  get current(): T {
    return this.scope?.get() ?? this.unsaved ?? this.fromRow
  }

  /** Calls `listener` now and after each change, until the returned function is called. */
  follow(listener: () => void): () => void {
    this.listeners.add(listener)
    listener()
    return () => void this.listeners.delete(listener)
  }

  /** Makes `next` current. Only what differs from the row's config is saved, so later edits of the row still count. */
  async replace(next: T): Promise<{ durable: boolean }> {
    const checked = this.schema(next)
    const changes = differing(checked, this.fromRow)
    const settings = this.ctx.get('settings')
    if (this.scope) {
      await this.scope.replace(changes)
    } else if (settings && typeof settings.register !== 'function') {
      await settings.update(this.namespace, changes)
    } else {
      this.unsaved = checked
      this.announce()
    }
    return { durable: this.unsaved === undefined }
  }

  private announce(): void {
    for (const listener of this.listeners) listener()
  }
}
