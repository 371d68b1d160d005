"""What `import stylosite` offers. Only the estimators' modules import scikit-learn and pandas at the top."""
