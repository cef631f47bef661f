<Observation>
{% for id, source, site, passages in sources %}
<source id="{{ id }}" title="{{ source.title[:200] | attribute }}" site="{{ site[:100] | attribute }}" published="{{ source.published or 'undated' }}"{{ ' snippet="only"' if source.snippet else "" }}>{{ passages | join("\n") | text }}</source>
{% endfor %}
{% for link in links %}
<link url="{{ link.url | attribute }}">{{ link.text[:100] | text }}</link>
{% endfor %}
{% for note in notes %}
{{ note }}
{% endfor %}
</Observation>
