<?xml version="1.0" encoding="UTF-8"?>
{% macro text(html) %}<text>{{ html | trim | forceescape }}</text>{% endmacro %}
<quiz>
  <question type="category">
    {# One slash would start a subcategory. #}
    <category><text>$course$/top/{{ title | replace("/", "//") }}</text></category>
  </question>
  {% for question in questions %}
  <question type="multichoice">
    <name><text>{{ title }} {{ loop.index }}</text></name>
    <questiontext format="html">{{ text(question.text | markdown) }}</questiontext>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
    {% for choice in question.choices %}
    <answer fraction="{{ 100 if choice.is_right else 0 }}" format="html">
      {{ text(choice.text | inline) }}
      <feedback format="html">{{ text(choice.reason | markdown) }}</feedback>
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
</quiz>
