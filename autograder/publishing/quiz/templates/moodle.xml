<?xml version="1.0" encoding="UTF-8"?>
{% macro text(html) %}<text>{{ html | trim | forceescape }}</text>{% endmacro %}
{% macro category(names) %}
  <question type="category">
    {# One slash would start a subcategory. #}
    <category><text>$course$/top/{{ names | map("replace", "/", "//") | join("/") }}</text></category>
  </question>
{%- endmacro %}
<quiz>
{{ category([title]) }}
  {% for pool in pools %}
  {% set position = loop.index %}
  {% if pool.title %}
{{ category([title, pool.title]) }}
  {% endif %}
  {% for item in pool.items %}
  <question type="{{ 'numerical' if item.number else 'multichoice' }}">
    <name><text>{{ title }} {{ position }}{{ ", version %d" % loop.index if pool.title }}</text></name>
    <questiontext format="html">{{ text(item | stem("@@PLUGINFILE@@")) }}
      {%- for figure in item.figures -%}
      <file name="{{ figure.file }}" path="/" encoding="base64">{{ figure.svg | base64 }}</file>
      {%- endfor -%}
    </questiontext>
    <defaultgrade>{{ pool.points }}</defaultgrade>
    {% if not item.number %}
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
    {% endif %}
    {% for option in item.options %}
    <answer fraction="{{ 100 if option.right else 0 }}" format="html">
      {{ text(option.answer) }}
      <feedback format="html">{{ text(option.reason) }}</feedback>
      {% if item.number %}
      <tolerance>{{ item.number.tolerance }}</tolerance>
      {% endif %}
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
  {% endfor %}
</quiz>
