import type { Session } from '@deepseek-ai/dsh-session'
import { isWithin } from '../core/paths.js'
import { movesOf } from '../host/directory.js'
import { Timeline, type TimelineServices } from './timeline.js'

/** One session's timelines: that of its workspace, and one for each place beyond it that its agents have worked in. */
export class Folders {
  /** The workspace that the session began in. */
  readonly home: Timeline
  private readonly byRoot = new Map<string, Timeline>()
  private readonly byDirectory = new Map<string, Promise<Timeline>>()
  private readonly services: TimelineServices
  /** A folder's root may be one that was found before it, so folders are looked up in the order of the visits. */
  private lastLookup: Promise<unknown> = Promise.resolve()

  constructor(services: TimelineServices, session: Session, root: string) {
    this.services = services
    this.home = new Timeline(services, session, root)
    this.byRoot.set(root, this.home)
    this.byDirectory.set(root, Promise.resolve(this.home))
    for (const directory of movesOf(session)) void this.at(directory)
  }

  get open(): Timeline[] {
    return [...this.byRoot.values()]
  }

  /** The timeline that protects work in `directory`. */
  at(directory: string): Promise<Timeline> {
    const known = this.byDirectory.get(directory)
    if (known) return known
    const found = this.lastLookup.then(() => this.find(directory))
    this.byDirectory.set(directory, found)
    this.lastLookup = found
    return found
  }

  /** The innermost open timeline whose root holds `path`. A link may lead to the workspace, so that is the default. */
  around(path: string): Timeline {
    const holders = this.open.filter(({ root }) => isWithin(root, path))
    return holders.toSorted((a, b) => b.root.length - a.root.length)[0] ?? this.home
  }

  private async find(directory: string): Promise<Timeline> {
    const nearest = this.around(directory)
    // If the folder cannot be captured either, its timeline says so.
    const root = (await nearest.store.otherRootFor(directory).catch(() => directory)) ?? nearest.root
    const timeline = this.byRoot.get(root) ?? new Timeline(this.services, this.home.session, root)
    this.byRoot.set(root, timeline)
    return timeline
  }
}
