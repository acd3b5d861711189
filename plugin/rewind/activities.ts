// What a browser needs to know of a session's running command, beyond its question and its result.
import type { Language } from '../core/wire.js'

export interface Activity {
  /** How far a search has come. It can be stopped while this is set. */
  progress?: string | undefined
  /** All that the open question leaves out. */
  details?: string | undefined
  /** The session that the last command made, and the prompt that was taken back. */
  forked?: { sessionId: string; prompt: string } | undefined
}

export class Activities {
  private readonly activities = new Map<string, Activity>()
  private readonly languages = new Map<string, Language>()
  private readonly searches = new Map<string, AbortController>()

  of(sessionId: string): Activity {
    return this.activities.get(sessionId) ?? {}
  }

  update(sessionId: string, fields: Activity): void {
    // The oldest host refuses to send a member that is undefined.
    const present = Object.entries({ ...this.of(sessionId), ...fields }).filter(([, value]) => value !== undefined)
    this.activities.set(sessionId, Object.fromEntries(present))
  }

  /** That of the browser which last showed the session. */
  languageOf(sessionId: string): Language {
    return this.languages.get(sessionId) ?? 'en'
  }

  setLanguage(sessionId: string, language: Language): void {
    this.languages.set(sessionId, language)
  }

  /** Runs `work` so that a browser can watch it and stop it. */
  async watched<T>(
    sessionId: string,
    work: (stopped: AbortSignal, onProgress: (progress: string) => void) => Promise<T>,
  ): Promise<T> {
    const search = new AbortController()
    this.searches.set(sessionId, search)
    this.update(sessionId, { progress: '' })
    try {
      return await work(search.signal, progress => {
        if (this.searches.get(sessionId) === search) this.update(sessionId, { progress })
      })
    } finally {
      this.searches.delete(sessionId)
      this.update(sessionId, { progress: undefined })
    }
  }

  stop(sessionId: string): void {
    this.searches.get(sessionId)?.abort()
  }

  forget(sessionId: string): void {
    this.activities.delete(sessionId)
  }
}
