// The button under each answer, and its menu.
import { useEffect, useRef, useState, type KeyboardEvent } from 'react'
import { useCommandState, useEnvironment } from './environment.js'
import type { SessionProps } from './host.js'
import { Icon } from './parts.js'

const COMMANDS = {
  both: '/rewind',
  files: '/rewind workspace',
  conversation: '/rewind session',
  revert: '/rewind revert',
}
const GAP = 6

export function AnswerButton({ sessionId, messageId }: SessionProps & { messageId: string }) {
  const { commands, t } = useEnvironment()
  const { names } = useCommandState()
  const button = useRef<HTMLButtonElement>(null)
  const [isOpen, setOpen] = useState(false)
  if (!names.rewind) return null

  function close(command?: string): void {
    setOpen(false)
    button.current?.focus()
    if (command) void commands.run(sessionId, `${command} answer ${messageId}`)
  }
  return (
    <span className="rt-tab rt-answer">
      <button
        ref={button}
        type="button"
        className="rt-icon-button"
        aria-label={t.rewindTurn}
        title={t.rewindTurn}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(true)}
      >
        <Icon name="history" />
      </button>
      {isOpen && <Menu anchor={button.current!} onClose={close} />}
    </span>
  )
}

/** A modal dialog, which the browser keeps above the chat, closes on Escape, and holds the focus in. */
function Menu({ anchor, onClose }: { anchor: HTMLElement; onClose(command?: string): void }) {
  const { t } = useEnvironment()
  const dialog = useRef<HTMLDialogElement>(null)
  useEffect(() => {
    const menu = dialog.current!
    menu.showModal()
    const { left, top, bottom } = anchor.getBoundingClientRect()
    const fitsBelow = bottom + GAP + menu.offsetHeight < innerHeight
    menu.style.left = `${Math.max(GAP, Math.min(left, innerWidth - menu.offsetWidth - GAP))}px`
    menu.style.top = `${fitsBelow ? bottom + GAP : Math.max(GAP, top - GAP - menu.offsetHeight)}px`
  }, [anchor])

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const items = [...event.currentTarget.querySelectorAll('button')]
    const at = items.indexOf(event.target as HTMLButtonElement)
    const destinations: Record<string, number> = {
      ArrowUp: at - 1,
      ArrowDown: (at + 1) % items.length,
      Home: 0,
      End: -1,
    }
    // The host takes Escape for stopping the agent.
    event.stopPropagation()
    if (!(event.key in destinations)) return
    event.preventDefault()
    items.at(destinations[event.key]!)?.focus()
  }
  return (
    <dialog
      ref={dialog}
      className="rt-menu"
      role="menu"
      aria-label={t.rewindTurn}
      onKeyDown={onKeyDown}
      onClose={event => onClose(event.currentTarget.returnValue)}
      onMouseDown={event => event.target === dialog.current && dialog.current.close()}
    >
      <p className="rt-dim">{t.rewindTurn}</p>
      {(Object.keys(COMMANDS) as (keyof typeof COMMANDS)[]).map(choice => (
        <button key={choice} type="button" role="menuitem" onClick={() => dialog.current!.close(COMMANDS[choice])}>
          {t.rewindChoices[choice]}
        </button>
      ))}
    </dialog>
  )
}
