"""An expense form that appends each claim to claims.jsonl in the working directory."""

import json

import streamlit as st

st.title("Expense claim")
team = st.sidebar.radio("Team", ["Sales", "Research", "Support"])
claim = {
    "team": team,
    "name": st.text_input("Name"),
    "category": st.selectbox("Category", ["Meals", "Travel", "Books"]),
    "amount": st.number_input("Amount", min_value=0, step=1),
    "projects": st.multiselect("Projects", ["Apollo", "Borealis", "Cassini"]),
    "urgent": st.checkbox("Urgent"),
}
with st.expander("More"):
    claim["comment"] = st.text_area("Comment")
if st.button("Submit claim"):
    with open("claims.jsonl", "a") as claims:
        print(json.dumps(claim), file=claims)
    st.success(f"Claim of {claim['amount']} received.")
