// Saywell's plugin for Claude Code. `saywell connect claude` wrote it, and `saywell disconnect claude` removes it.
// It passes events to the running Saywell and takes its orders. No hook waits for Saywell, or changes a typed turn.
const INVITATION = '{invitation}' // a file that exists while Saywell runs, and names the program that leads to it

let relay // that program, while Saywell listens
let write = () => {}
let turn // the one that runs
let prompt // where the latest prompt came from
let sent // the words and instructions of a turn that Saywell is sending
const dialogs = new Map()
let dialogCount = 0
const tell = (method, params) => write({ method, params })
const ignore = () => {}

async function greet($, session) {
  const { version } = await $.session.version()
  tell('hello', { program: 'claude', protocol: 1, version, session, folder: await $.session.root() })
  if (turn) tell('turn.start', turn)
  tell('session.state', (await $.session.info()).state ?? { status: 'idle' })
}

async function obey($, method, params) {
  if (method === 'answer') return dialogs.get(params.dialog)?.(params.decision)
  if (method === 'abort') return $.turn.abort(params)
  sent = params
  return $.prompt.submit({ text: params.text, asUser: true }).finally(() => sent === params && (sent = undefined))
}

async function converse($, invitation) {
  const { token } = await $.process.open(invitation)
  let welcome = false
  try {
    write = (message) => void $.process.send({ token, text: `${JSON.stringify(message)}\n` }).catch(ignore)
    await greet($, await $.session.id())
    for (let piece, rest = ''; !(piece = await $.process.read({ token })).exit; ) {
      const lines = (rest + (piece.stream === 'stdout' ? piece.text : '')).split('\n')
      rest = lines.pop()
      for (const { id, method, params } of lines.map((line) => JSON.parse(line))) {
        if (method === 'welcome') [welcome, relay] = [true, invitation]
        else if (method === 'farewell') welcome = false
        else if (method) obey($, method, params).then(
          (result) => write({ id, result: result ?? null }),
          (error) => write({ id, error: { message: String(error?.message ?? error) } }),
        )
      }
    }
  } finally {
    ;[relay, write] = [undefined, ignore]
    for (const close of dialogs.values()) close()
    await $.process.close({ token }).catch(ignore)
  }
  return welcome
}

async function follow($) {
  for (let refused; ; await $.clock.sleep(1000)) {
    const text = (await $.fs.exists(INVITATION)) && (await $.fs.read(INVITATION).catch(ignore))
    if (text && text !== refused && !(await converse($, JSON.parse(text).relay).catch(ignore))) refused = text
  }
}

export const register = (on) => {
  on('session.start', ($, e, next) => {
    if (e.isInteractive && e.surface === 'terminal') follow($).catch(ignore)
    return next(e)
  })
  on('classic.SessionStart', ($, e, next) => {
    if (relay) greet($, e.session_id).catch(ignore)
    return next(e)
  })
  on('session.state', ($, e, next) => (tell('session.state', e), next(e)))
  on('session.append', ($, e, next) => {
    if (e.door === 'prompt' && !e.agentId) prompt = e.origin
    if (['response', 'tool-result', 'delivery'].includes(e.door)) tell('session.append', e)
    return next(e)
  })
  on('classic.UserPromptSubmit', async ($, e, next) => { // `prompt.submit` is not raised for a plugin's own
    const result = await next(e)
    if (e.source === 'user' || e.prompt !== sent?.text || !sent.instructions) return result
    return { ...result, additionalContext: [...(result?.additionalContext ?? []), sent.instructions] }
  })
  on('turn.start', ($, e, next) => {
    if (e.agentId) return next(e)
    ;[turn, prompt] = [{ ...e, origin: prompt }, undefined]
    tell('turn.start', turn)
    return next(e)
  })
  on('turn.step', async function* ($, e, next) {
    if (e.agentId) return yield* next(e)
    const stream = next(e)
    for await (const chunk of stream) {
      if (chunk.kind === 'text' || chunk.kind === 'thinking') tell('chunk', { ...chunk, step: e.index })
      yield chunk
    }
    const result = await stream.result
    tell('turn.step', result)
    return result
  })
  on('turn.complete', ($, e, next) => {
    if (!e.agentId) (turn = undefined), tell('turn.complete', e)
    return next(e)
  })
  on('classic.PermissionRequest', async ($, e, next) => {
    if (!relay) return next(e)
    const dialog = ++dialogCount
    const answered = new Promise((close) => dialogs.set(dialog, close))
    next.signal.addEventListener('abort', () => dialogs.get(dialog)?.())
    tell('dialog', { ...e, dialog })
    const others = next(e) // the user's own hooks
    others.then((result) => result?.decision && dialogs.get(dialog)?.(), ignore)
    // A hook may wait for more than a few seconds only in a call. So it reads from a relay that is told nothing.
    const idle = $.process.open(relay)
    idle.then(({ token }) => $.process.read({ token })).catch(ignore)
    const decision = await answered
    dialogs.delete(dialog)
    tell('dialog.closed', { dialog })
    idle.then(({ token }) => $.process.close({ token })).catch(ignore)
    return decision ? { decision } : others
  })
}
