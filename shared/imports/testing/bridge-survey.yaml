id: civil.bridge_survey
name: Bridge survey
version: "2.1.0"
description: Looks a bridge up, has three specialists assess it, and reports.

matching:
  priority: 2
  patterns: ["survey .*"]
  tags: [bridges]
  semantic_fallback: {enabled: true, min_confidence: 0.8}

inputs:
  required: [bridge_id, context.wind_kmh]
  optional: [context.tide_m, inspector]

execution:
  mode: dag
  max_concurrency: 2
  on_error: fail_fast

steps:
  - id: look_up
    skill_id: get_bridge
    when:
      not_in_context: bridge
    params:
      bridge_id: {from: input.bridge_id}
    outputs:
      - {to_context: bridge, from: result}
      - {to_context: artifacts, from: drawings}

  - id: wind
    skill_id: assess_wind
    depends_on: [look_up]
    params:
      span: {from: context.bridge.span_m}
      weather:
        wind: {from: input.context.wind_kmh}
        tide: {from: input.context.tide_m, optional: true}

  - id: rust
    skill_id: assess_rust
    depends_on: [look_up]
    params:
      depth: {literal: 3}
      sample: {literal: {from: input.nothing, mark: "#1 {{x}}"}}
      artifacts: [photo.png]

  - id: load
    skill_id: assess_load
    depends_on: [look_up]
    params:
      traffic: {from: context.traffic}
      signed_by:
        - office
        - {from: input.inspector}
        - {from: input.deputy, optional: true}

  - id: report
    skill_id: write_report
    depends_on: [wind, rust]
    is_final: true
    params:
      bridge: {from: context.bridge}
      findings: [{from: step.wind.result}, {from: step.rust.result}]
      tonnes: {from: step.load.result.tonnes}
      cracks: {from: step.rust.cracks.worst, optional: true}

outputs:
  final:
    from: step.report.result

metadata:
  requires_approval: true
  estimated_duration_seconds: 90
  owner: civil-works
  source_agent_id: surveyor
  source_agent_url: http://surveyor.test

ui:
  category: Structures
  display_name: Survey a bridge
  summary: Wind, rust and load in one report.
  input_overrides:
    bridge_id: {label: Bridge, type: string}
    context.wind_kmh:
      label: Wind speed
      description: The strongest gust this year.
      type: number
      unit: km/h
      options: []
    context.traffic: {label: Traffic, type: string, options: [light, heavy]}
