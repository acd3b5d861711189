import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { SettingsNamespace, SettingsScope } from '@deepseek-ai/dsh-settings'
import type Schema from '@deepseek-ai/schemastery'
import { describeError } from '../core/errors.js'
import { warnUser } from './exit.js'

/** A row's config with the user's settings laid over it, on hosts that keep settings by namespace. */
export class LiveSettings<T extends object> {
  private scope: SettingsScope<T> | undefined
  private inMemory: T
  private readonly listeners = new Set<() => void>()
  private readonly schema: Schema<T>
  private readonly rowConfig: T

  constructor(ctx: Context, namespace: string, schema: Schema<T>, rowConfig: T) {
    this.schema = schema
    this.inMemory = this.rowConfig = rowConfig
    ctx.inject(['settings'], scoped => {
      if (typeof scoped.settings.register !== 'function') return
      try {
        this.scope = scoped.settings.register(namespace as SettingsNamespace, schema, { base: rowConfig })
      } catch (error) {
        return warnUser(`INVALID_CONFIG: the "${namespace}" settings are not in use until they are fixed: ${describeError(error)}`)
      }
      this.scope.watch(() => this.announce())
      scoped.effect(() => () => void (this.scope = undefined))
      this.announce()
    })
  }

  get current(): T {
    return this.scope?.get() ?? this.inMemory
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
    if (!this.scope) {
      this.inMemory = checked
      this.announce()
      return { durable: false }
    }
    const overrides = Object.entries(checked).filter(([key, value]) => !isDeepStrictEqual(value, this.rowConfig[key as keyof T]))
    await this.scope.replace(Object.fromEntries(overrides))
    return { durable: true }
  }

  private announce(): void {
    for (const listener of this.listeners) listener()
  }
}
