<check today="{{ today }}"{% if is_whole %} second_look="true"{% endif %}>
{% for page, passages in sources.items() %}
<source id="{{ page.number }}" title="{{ page.source.title | attribute }}"{% if page.source.publisher %} site="{{ page.source.publisher | attribute }}"{% endif %}{% if page.source.published %} published="{{ page.source.published }}"{% endif %}>
{% for id, passage in passages %}
<p id="{{ id }}">{{ passage | text }}</p>
{% endfor %}
</source>
{% endfor %}
{% for claim in claims %}
{% if claim.context %}
<context>{{ claim.context | text }}</context>
{% endif %}
<claim id="{{ loop.index }}" see="{{ claim.see | join(' ') }}" sources="{{ claim.sources | join(' ') }}">{{ claim.text | text }}</claim>
{% for doubt in claim.doubts %}
<doubt>{{ doubt | text }}</doubt>
{% endfor %}
{% for sum in claim.sums %}
<sum>{{ sum.expression | text }} = {{ sum.result | text }}</sum>
{% endfor %}
{% endfor %}
</check>
