import type { ReactNode } from 'react'
import { fieldAt, titlesAt } from '#shared/assist/data-fields.ts'
import { templateInWords, templateParts } from '#shared/expr/labels.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import type { Form } from '#shared/forms/form.ts'
import { type Json, type KeyPath, mapValues } from '#shared/value.ts'
import { useSite } from '../../controls/site.ts'
import { LazyForm } from '../../forms/LazyForm.tsx'
import { useLastWholeForm } from './form-binding.ts'
import './form-builder.css'

/** A template shows as what it gave in a sample, or else as its name. */
function withSamples({ components, data = {} }: Form, site: Site): Form {
  function shown(value: Json): Json {
    if (typeof value !== 'string') return value
    const [only, another] = templateParts(value)
    const field = only?.chip && !only.chip.format && !another ? fieldAt(site, only.chip.path) : undefined
    if (field?.sample === undefined) return templateInWords(value, titlesAt(site))
    return field.type === 'boolean' ? field.sample === 'true' : field.sample
  }
  return {
    components: components.map((component) =>
      mapValues(component, (value, key) => (key === 'text' || key === 'label' ? shown(value) : value)),
    ),
    data: mapValues(data, shown),
  }
}

export function FormPreview({ path }: { path: KeyPath }): ReactNode {
  const [form, site] = [useLastWholeForm(path), useSite(path)]
  return (
    <section className="form-preview" aria-label="Preview of the form">
      {form ? (
        <LazyForm form={withSamples(form, site)} onAnswer={() => undefined} />
      ) : (
        <p className="muted">No preview</p>
      )}
    </section>
  )
}
