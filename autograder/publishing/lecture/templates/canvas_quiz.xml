<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) -%}
<material><mattext texttype="text/html">{{ html | trim | forceescape }}</mattext></material>
{%- endmacro %}
{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ ident }}" title="{{ title }}">
    <section ident="root_section">
      {% for question in questions %}
      {% set first = 100 * loop.index %}
      <item ident="{{ ident }}_{{ loop.index }}" title="Question {{ loop.index }}">
        <itemmetadata>
          <qtimetadata>
            {{ field("question_type", "multiple_choice_question") }}
            {{ field("points_possible", 1) }}
          </qtimetadata>
        </itemmetadata>
        <presentation>
          {{ material(question.text | markdown) }}
          <response_lid ident="response1" rcardinality="Single">
            <render_choice>
              {% for choice in question.choices %}
              <response_label ident="{{ first + loop.index }}">{{ material(choice.text | inline) }}</response_label>
              {% endfor %}
            </render_choice>
          </response_lid>
        </presentation>
        <resprocessing>
          <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
          {% for choice in question.choices %}
          <respcondition continue="Yes">
            <conditionvar><varequal respident="response1">{{ first + loop.index }}</varequal></conditionvar>
            <displayfeedback feedbacktype="Response" linkrefid="{{ first + loop.index }}_fb"/>
          </respcondition>
          {% endfor %}
          {# Last, because Canvas takes an option's weight from the last condition that names it. #}
          {% for choice in question.choices %}
          {% if choice.is_right %}
          <respcondition continue="No">
            <conditionvar><varequal respident="response1">{{ first + loop.index }}</varequal></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
          </respcondition>
          {% endif %}
          {% endfor %}
        </resprocessing>
        {% for choice in question.choices %}
        <itemfeedback ident="{{ first + loop.index }}_fb"><flow_mat>{{ material(choice.reason | markdown) }}</flow_mat></itemfeedback>
        {% endfor %}
      </item>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
