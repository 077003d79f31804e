import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Rates } from '#shared/api.ts'
import { splitModel } from '#shared/settings.ts'
import { own } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { modelProblem } from './model-problem.ts'
import { useWantedSection } from './sections.ts'

type Settings = ReadSettings['settings']

const FIELDS = {
  model: { label: 'Model', placeholder: 'provider/model' },
  input: { label: 'Input', help: 'Dollars for a million tokens. For a model on your own machine, 0.' },
  output: { label: 'Output' },
  cached: { label: 'Cached input', placeholder: 'As input' },
}

const dollarsIn = (text: string): number => Number(/^\$?(\d+\.?\d*|\.\d+)$/.exec(text.trim())?.[1])
const dollars = (amount: number): string =>
  `$${amount.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 4 })}`

function ownPrices(settings: Settings, model: string): Rates | undefined {
  const { provider = '', name = '' } = splitModel(model) ?? {}
  return own(own(settings.providers, provider)?.prices ?? {}, name)
}

function pathOf(model: string): string[] {
  const { provider = '', name = '' } = splitModel(model) ?? {}
  return ['providers', provider, 'prices', name]
}

function editPrice(settings: Settings, model = '', rates?: Rates | null): void {
  openDialog((close) => <PriceDialog {...{ settings, model, rates }} onClose={close} />)
}

function PriceDialog(props: { settings: Settings; model: string; rates?: Rates | null; onClose(): void }): ReactNode {
  const { settings, model, rates, onClose } = props
  const written = (key: keyof Rates): string => String(rates?.[key] ?? '')
  const [typed, setTyped] = useState({
    model,
    input: written('input'),
    output: written('output'),
    cached: written('cached'),
  })
  const [wasTried, setTried] = useState(false)
  const problemOf = (text: string): string | undefined =>
    Number.isNaN(dollarsIn(text)) ? 'This needs dollars, such as 0.25.' : undefined
  const problems = {
    model: modelProblem(settings, typed.model),
    input: problemOf(typed.input),
    output: problemOf(typed.output),
    cached: problemOf(typed.cached.trim() || '0'),
  }
  async function save(): Promise<boolean> {
    setTried(true)
    if (Object.values(problems).some(Boolean)) return false
    const { cached: _, ...kept } = ownPrices(settings, typed.model) ?? {}
    const cached = typed.cached.trim() !== '' && { cached: dollarsIn(typed.cached) }
    const prices = { ...kept, input: dollarsIn(typed.input), output: dollarsIn(typed.output), ...cached }
    await changeSetting(pathOf(typed.model), prices)
    return true
  }
  return (
    <FormDialog title={model ? `The price of ${model}` : 'Add a price'} action="Save" onSubmit={save} onClose={onClose}>
      <TextFields
        fields={model ? { input: FIELDS.input, output: FIELDS.output, cached: FIELDS.cached } : FIELDS}
        typed={typed}
        problems={wasTried ? problems : {}}
        onChange={setTyped}
      />
    </FormDialog>
  )
}

function PriceRow({ settings, model }: { settings: Settings; model: string }): ReactNode {
  const { data: found } = useCall('models.rates', { model }, 'settings')
  const set = ownPrices(settings, model)
  const rates = set ?? found
  if (rates === undefined) return null
  return (
    <li className="row">
      <code className="grow one-line">{model}</code>
      <span className="muted figures">
        {rates ? `${dollars(rates.input)} in, ${dollars(rates.output)} out${set ? '' : ', as published'}` : 'Unknown'}
      </span>
      <Button aria-label={`Set the price of ${model}`} onClick={() => editPrice(settings, model, rates)}>
        {rates ? 'Change' : 'Set the price'}
      </Button>
      {set && (
        <IconButton icon={Trash2} label={`Remove the price of ${model}`} onClick={() => changeSetting(pathOf(model))} />
      )}
    </li>
  )
}

/** Of the models that the person came here for, those in use, and those with a price of their own. */
export function Prices({ settings }: ReadSettings): ReactNode {
  const wanted = useWantedSection(({ models }) => models)
  const priced = Object.entries(settings.providers).flatMap(([provider, { prices = {} }]) =>
    Object.keys(prices).map((name) => `${provider}/${name}`),
  )
  const models = new Set(
    [...wanted, settings.model ?? [], settings.helper_model ?? [], settings.embedding_model ?? [], ...priced].flat(),
  )
  return (
    <>
      {models.size > 0 && (
        <ul className="stack prices">
          {Array.from(models, (model) => (
            <PriceRow key={model} settings={settings} model={model} />
          ))}
        </ul>
      )}
      <div className="row">
        <p className="field-help grow">
          Dollars for a million tokens. Receipts and cost limits use them from the next call on.
        </p>
        <Button icon={Plus} onClick={() => editPrice(settings)}>
          Add a price
        </Button>
      </div>
    </>
  )
}
