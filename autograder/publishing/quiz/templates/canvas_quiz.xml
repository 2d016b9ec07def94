<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) -%}
<material><mattext texttype="text/html">{{ html | trim | forceescape }}</mattext></material>
{%- endmacro %}
{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro question(item, id, position, points) %}
      {% set first = 100 * position %}
      <item ident="{{ id }}" title="Question {{ position }}">
        <itemmetadata>
          <qtimetadata>
            {{ field("question_type", "numerical_question" if item.number else "multiple_choice_question") }}
            {{ field("points_possible", points) }}
          </qtimetadata>
        </itemmetadata>
        <presentation>
          {{ material(item | stem("figures")) }}
          {% if item.number %}
          <response_str ident="response1" rcardinality="Single">
            <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
          </response_str>
          {% else %}
          <response_lid ident="response1" rcardinality="Single">
            <render_choice>
              {% for option in item.options %}
              <response_label ident="{{ first + loop.index }}">{{ material(option.answer) }}</response_label>
              {% endfor %}
            </render_choice>
          </response_lid>
          {% endif %}
        </presentation>
        <resprocessing>
          <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
          {% for option in item.options if not item.number %}
          <respcondition continue="Yes">
            <conditionvar><varequal respident="response1">{{ first + loop.index }}</varequal></conditionvar>
            <displayfeedback feedbacktype="Response" linkrefid="{{ first + loop.index }}_fb"/>
          </respcondition>
          {% endfor %}
          {# Last, because Canvas takes an option's weight from the last condition that names it. #}
          {% for option in item.options %}
          {% if option.right and item.number %}
          {# Canvas gives full marks for every number that has a condition, so mistakes get none. #}
          <respcondition continue="No">
            <conditionvar>
              <or>
                <varequal respident="response1">{{ item.number.value }}</varequal>
                <and>
                  <vargte respident="response1">{{ item.number.lowest }}</vargte>
                  <varlte respident="response1">{{ item.number.highest }}</varlte>
                </and>
              </or>
            </conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
            <displayfeedback feedbacktype="Response" linkrefid="{{ first + loop.index }}_fb"/>
          </respcondition>
          {% elif option.right %}
          <respcondition continue="No">
            <conditionvar><varequal respident="response1">{{ first + loop.index }}</varequal></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
          </respcondition>
          {% endif %}
          {% endfor %}
        </resprocessing>
        {% for option in item.options %}
        {% if option.right or not item.number %}
        <itemfeedback ident="{{ first + loop.index }}_fb"><flow_mat>{{ material(option.reason) }}</flow_mat></itemfeedback>
        {% endif %}
        {% endfor %}
      </item>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ ident }}" title="{{ title }}">
    {% if minutes %}
    <qtimetadata>
      {{ field("qmd_timelimit", minutes) }}
      {{ field("cc_maxattempts", 1) }}
    </qtimetadata>
    {% endif %}
    <section ident="root_section">
      {% for pool in pools %}
      {% set position, id = loop.index, ident ~ "_" ~ loop.index %}
      {% if pool.title %}
      <section ident="{{ id }}" title="{{ pool.title }}">
      <selection_ordering>
        <selection>
          <selection_number>1</selection_number>
          <selection_extension><points_per_item>{{ pool.points }}</points_per_item></selection_extension>
        </selection>
      </selection_ordering>
      {% for item in pool.items %}
{{ question(item, id ~ "_" ~ loop.index, position, pool.points) }}
      {% endfor %}
      </section>
      {% else %}
{{ question(pool.items[0], id, position, pool.points) }}
      {% endif %}
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
